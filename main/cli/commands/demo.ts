import type { Command } from 'commander';
import { DEMO } from '../../jobs/demo.ts';

export function demoCommand(program: Command): void {
  program
    .command('demo')
    .description('calibrate, call the built-in agent, and show the report')
    .option('--out <folder>', 'where to keep the run (default: in the library)')
    .option('--json', 'print the report as JSON')
    .action(async ({ out, json }: { readonly out?: string; readonly json?: boolean }) => {
      const { measureInTerminal } = await import('../calling.ts');
      await measureInTerminal({ ...DEMO, out }, json);
    });
}
