import type { Command } from 'commander';

export function appCommand(program: Command): void {
  program
    .command('app')
    .summary('open the desktop app')
    .description('Open the desktop app.')
    .argument('[paths...]', 'runs, captures, recordings or traces to open')
    .action(async (paths: string[]) => {
      const { launchApp } = await import('../../desktop/launch.ts');
      process.exitCode = await launchApp(paths);
    });
}
