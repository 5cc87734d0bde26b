import type { Command } from 'commander';
import { type CallFlags, callOptionsFrom, TARGET_HELP, withCallFlags } from '../call-flags.ts';
import { print, printJson, remark } from '../output.ts';
import { table } from '../views/table.ts';

const library = () => import('../../library/targets.ts');

async function list({ json }: { readonly json?: boolean }): Promise<void> {
  const targets = (await library()).savedTargets();
  if (json) targets.forEach(printJson);
  else if (targets.length === 0) remark('No target is saved. Save one with: turnscope targets add NAME TARGET');
  else {
    const rows = targets.map((one) =>
      'fault' in one ? [one.name, '', one.fault] : [one.name, one.options.sip?.user ?? '', one.options.target],
    );
    print(table([['Name', 'User', 'Target'], ...rows]));
  }
}

export function targetsCommand(program: Command): void {
  const targets = program
    .command('targets')
    .summary('save a target and its options under a name')
    .description('A saved name stands wherever a target does. No password is saved with it.');
  targets
    .command('list', { isDefault: true })
    .description('list the saved targets')
    .option('--json', 'print JSON, one object a line')
    .action(list);
  const add = targets
    .command('add')
    .description('save a target, with the options given')
    .argument('<name>', 'letters, digits, - and _')
    .argument('<target>', TARGET_HELP)
    .option('--replace', 'replace one with the same name');
  withCallFlags(add).action(async (name: string, target: string, flags: CallFlags & { readonly replace?: boolean }) => {
    const { saveTarget, withSaved } = await library();
    const options = await withSaved(callOptionsFrom(target, flags));
    // Making its route finds what is wrong with an address, but would run a command.
    if (!/^command:/i.test(options.target)) await (await import('../../jobs/measure.ts')).hostsToConfirm(options);
    saveTarget(name, options, flags.replace);
    remark(`Saved. Call it with: turnscope measure ${name}`);
  });
  targets
    .command('remove')
    .description('forget a saved target')
    .argument('<name>')
    .action(async (name: string) => (await library()).removeTarget(name));
}
