import { type Command, Option } from 'commander';
import { print, printJson, remark } from '../output.ts';

interface Flags {
  readonly generate?: boolean;
  readonly trust?: string;
  readonly distrust?: string;
  readonly list?: boolean;
  readonly json?: boolean;
}

async function run({ generate, trust, distrust, list, json }: Flags): Promise<void> {
  const keys = await import('../../../engine/report/signing/keys.ts');
  const { generateKey, keyIdText, publicKeyLine, publicKeyText, secretKeyText } = await import(
    '../../../engine/report/signing/minisign.ts'
  );
  if (generate) {
    const key = generateKey();
    if (json) return printJson({ public_key: publicKeyLine(key), secret_key: secretKeyText(key) });
    print(secretKeyText(key).trim());
    return remark(`This secret key is stored nowhere. Readers need its public key: ${publicKeyLine(key)}`);
  }
  if (distrust) {
    keys.distrust(distrust);
    return remark('That key is no longer trusted.');
  }
  const shown = list ? keys.trustedKeys() : [trust ? keys.trust(trust) : keys.signingKey()];
  if (trust) remark('This key is now trusted:');
  for (const key of shown) {
    if (json) printJson({ key_id: keyIdText(key.id), public_key: publicKeyLine(key) });
    else print(publicKeyText(key).trim());
  }
}

export function keyCommand(program: Command): void {
  program
    .command('key')
    .summary('print your public key, or trust another')
    .description("Prints your public key in minisign's format. The key is made on first use.")
    .addOption(new Option('--trust <file>', "trust a signer's public key from now on").conflicts(['distrust', 'list']))
    .addOption(new Option('--distrust <id>', 'stop trusting a key').conflicts('list'))
    .option('--list', 'print every key that verify trusts')
    .addOption(
      new Option('--generate', 'print a new secret key, for TURNSCOPE_SIGNING_KEY in CI').conflicts([
        'trust',
        'distrust',
        'list',
      ]),
    )
    .option('--json', 'print one JSON object for each key')
    .action(run);
}
