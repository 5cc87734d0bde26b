import type { Command } from 'commander';
import type { Statement } from '../../../engine/report/provenance.ts';
import { plain, print, printJson } from '../output.ts';
import { addStatementOptions } from '../reading.ts';

async function run(file: string, { json, ...statement }: Statement & { readonly json?: boolean }): Promise<void> {
  const signed = (await import('../../jobs/reports/sign.ts')).signFile({ file, statement });
  if (json) printJson(signed);
  else print(plain(`Signed by key ${signed.key_id} in ${signed.signature}`));
}

export function signCommand(program: Command): void {
  const command = program
    .command('sign')
    .summary('sign any file')
    .description("Signs a file with your key, in minisign's format, and writes FILE.minisig.")
    .argument('<file>');
  addStatementOptions(command).option('--json', 'print one JSON object').action(run);
}
