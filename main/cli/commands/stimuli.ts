import type { Command } from 'commander';
import { InputError } from '../../../engine/errors.ts';
import type { ListedStimulus } from '../../jobs/stimuli-options.ts';
import { print, printJson } from '../output.ts';
import { number } from '../values.ts';

interface Flags {
  readonly all?: boolean;
  readonly import?: boolean;
  readonly remove?: boolean;
  readonly speechStart?: number;
  readonly speechEnd?: number;
  readonly commandStart?: number;
  readonly reset?: boolean;
  readonly json?: boolean;
}

async function run(names: string[], flags: Flags): Promise<ListedStimulus[]> {
  const jobs = await import('../../jobs/stimuli.ts');
  const marks = { speechStartMs: flags.speechStart, speechEndMs: flags.speechEnd, commandStartMs: flags.commandStart };
  const annotating = flags.reset || Object.values(marks).some((mark) => mark !== undefined);
  if ((flags.import || flags.remove) && names.length === 0) throw new InputError('Name what to import or remove.');
  if (annotating && names.length !== 1) throw new InputError('Name the one stimulus whose annotation is to move.');
  if (flags.remove) {
    for (const stimulus of names) await jobs.removeStimulus({ stimulus });
    return jobs.listStimuli({});
  }
  const moved = annotating && (await jobs.annotateStimulus({ stimulus: names[0], ...marks, reset: flags.reset }));
  if (flags.import) return jobs.importStimuli({ paths: names });
  return moved ? [moved] : jobs.listStimuli({ stimuli: names, all: flags.all });
}

export function stimuliCommand(program: Command): void {
  program
    .command('stimuli')
    .summary('list, add and annotate the questions')
    .description('List the questions that Turnscope speaks, add your own, or move where their speech ends.')
    .argument('[names...]', 'names from the library, audio files or folders')
    .option('--all', "also list the interruptions and the reference responder's voice")
    .option('--import', 'copy the files into the library, so that their names work with --stimulus')
    .option('--remove', 'take imported stimuli out of the library')
    .option('--speech-start <ms>', 'move the first speech sample to this time in the file', number)
    .option('--speech-end <ms>', 'move the last speech sample, from which latency counts', number)
    .option('--command-start <ms>', 'mark where the command starts, after a wake word', number)
    .option('--reset', "go back to Turnscope's own annotation")
    .option('--json', 'print one JSON object for each stimulus')
    .action(async (names: string[], flags: Flags) => {
      const stimuli = await run(names, flags);
      if (flags.json) for (const stimulus of stimuli) printJson(stimulus);
      else print((await import('../views/stimuli.ts')).stimuliView(stimuli));
    });
}
