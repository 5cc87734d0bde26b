import type { Command } from 'commander';
import { InputError } from '../../../engine/errors.ts';
import type { CasesOptions } from '../../jobs/cases-options.ts';
import { type CallFlags, callOptionsFrom, withCallFlags } from '../call-flags.ts';
import { print, printJson } from '../output.ts';
import { names } from '../values.ts';

type Flags = CallFlags &
  Pick<CasesOptions, 'only' | 'transferLine' | 'key' | 'fault' | 'prove'> & { readonly list?: boolean };

/** The flags of other runs that mean nothing here. */
const UNUSED = ['--patience', '--timeout', '--playout', '--no-calibrate', '--take-call', '--command-folder'];

async function list(json = false): Promise<void> {
  const [{ listCases }, { FAULTS }, { facts, section }, { terminalText }] = await Promise.all([
    import('../../jobs/cases.ts'),
    import('../../../calibration/responder/sip/faults.ts'),
    import('../../../engine/report/document.ts'),
    import('../views/document.ts'),
  ]);
  const all = await listCases();
  if (json) return all.forEach(printJson);
  const cases = facts(all.map(({ name, rule, rfc }) => [name, rfc ? `${rule} (${rfc})` : rule]));
  const faults = facts(FAULTS.map(({ name, does }) => [name, does]));
  print(terminalText([...section('Cases', cases), ...section("The reference responder's faults", faults)]));
}

async function run(target: string | undefined, flags: Flags): Promise<void> {
  const { only, transferLine, key, fault, prove, json } = flags;
  if (flags.list) return list(json);
  if (!target && !prove) throw new InputError('Give a target, such as sip:agent@example.com or reference, or --prove.');
  const [{ cases }, { callInTerminal }] = await Promise.all([import('../../jobs/cases.ts'), import('../calling.ts')]);
  const options = { ...callOptionsFrom(target ?? 'reference', flags), only, transferLine, key, fault, prove };
  await callInTerminal(cases, options, json);
}

export function casesCommand(program: Command): void {
  const command = program
    .command('cases')
    .summary('test how an agent handles holds, transfers, keys and other SIP')
    .description('Places a scripted call for each case, and judges it from its capture. --calls repeats each case.')
    .argument('[target]', 'sip:…, sips:… or reference')
    .optionsGroup('Cases:')
    .option('--only <names>', 'the cases to run, between commas (default: all)', names)
    .option('--list', 'print the cases, and the faults of the reference responder')
    .option('--transfer-line <file>', 'a sound that asks your agent for a transfer')
    .option('--key <key>', 'the key that the DTMF cases press (default: 1)')
    .option('--fault <name>', 'ask the reference responder for one of its faults')
    .option('--prove', "run each case against the reference responder's good behaviour and its faults");
  withCallFlags(command).action(run);
  for (const option of command.options)
    if (UNUSED.includes(option.long ?? '') || /websocket|device/i.test(option.helpGroupHeading ?? ''))
      option.hideHelp();
}
