import type { Command } from 'commander';
import { EXIT, printJson } from '../output.ts';
import { printBlocks, runReading } from '../reading.ts';
import { collect } from '../values.ts';

async function run(file: string, { key, json }: { readonly key?: string[]; readonly json?: boolean }): Promise<void> {
  const { verify } = await import('../../jobs/reports/verify.ts');
  const { verificationSummary } = await import('../../../engine/report/signing/verification.ts');
  const verification = await runReading(verify, { file, keys: key });
  if (json) printJson(verification);
  else await printBlocks(verificationSummary(verification));
  if (verification.status !== 'trusted') process.exitCode = EXIT.failed;
}

export function verifyCommand(program: Command): void {
  program
    .command('verify')
    .summary("check a signature, and a bundle's figures")
    .description("Checks a file against FILE.minisig, and derives a bundle's figures again from its captures.")
    .argument('<file>')
    .option('--key <file>', "the signer's public key, as a file or a line (default: the keys that you trust)", collect)
    .option('--json', 'print one JSON object')
    .action(run);
}
