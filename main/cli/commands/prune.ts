import type { Command } from 'commander';
import { plain, print, printJson, remark } from '../output.ts';
import { number } from '../values.ts';

interface Flags {
  readonly olderThan?: number;
  readonly yes?: boolean;
  readonly json?: boolean;
}

async function prune({ olderThan, yes = false, json }: Flags): Promise<void> {
  const { deleteRun, expiredRuns } = await import('../../jobs/library.ts');
  const { counted, dateAndTime } = await import('../../../engine/report/words.ts');
  const { days, runs } = expiredRuns({ olderThanDays: olderThan });
  for (const run of runs) {
    const { folder, head, labels } = run;
    if (yes) deleteRun(run);
    if (json) printJson({ folder, started_unix_ms: head?.started_unix_ms, target: head?.target, labels, removed: yes });
    else print(plain([dateAndTime(head?.started_unix_ms ?? 0), folder, head?.target, ...labels].join('  ')));
  }
  const which = `${counted(runs.length, 'run')} older than ${counted(days, 'day')}`;
  if (runs.length === 0) remark(`No run is older than ${counted(days, 'day')}.`);
  else remark(yes ? `Removed ${which}.` : `This would remove ${which}, for good. Add --yes to do it.`);
}

export function pruneCommand(program: Command): void {
  program
    .command('prune')
    .summary('remove runs that are past an age')
    .description('Show the stored runs that are past an age, and remove them with --yes.')
    .option('--older-than <days>', "the age (default: the desktop app's retention limit)", number)
    .option('--yes', 'remove them for good')
    .option('--json', 'print one JSON object for each run')
    .action(prune);
}
