import type { Command } from 'commander';
import type { BargeInOptions } from '../../jobs/barge-in-options.ts';
import { type CallFlags, callOptionsFrom, TARGET_HELP, withCallFlags } from '../call-flags.ts';
import { names, number } from '../values.ts';

type Flags = CallFlags & Pick<BargeInOptions, 'turns' | 'kinds'>;

export function bargeInCommand(program: Command): void {
  const command = program
    .command('barge-in')
    .summary("cut into an agent's answers, and time how soon it stops")
    .description(
      'Cuts into some answers with an interruption, a backchannel or a cough, and hears the others out as the control.',
    )
    .argument('<target>', TARGET_HELP)
    .optionsGroup('Calls:')
    .option('--turns <n>', 'answers to cut into in each call (default: 8)', number)
    .option('--kinds <names>', 'interruption, backchannel or cough, between commas (default: all, as 2:1:1)', names);
  withCallFlags(command).action(async (target: string, flags: Flags) => {
    const [{ bargeIn }, { callInTerminal }] = await Promise.all([
      import('../../jobs/barge-in.ts'),
      import('../calling.ts'),
    ]);
    await callInTerminal(
      bargeIn,
      { ...callOptionsFrom(target, flags), turns: flags.turns, kinds: flags.kinds },
      flags.json,
    );
  });
}
