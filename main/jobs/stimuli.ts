import { encodeWav } from '../../engine/audio/wav.ts';
import { InputError, validated } from '../../engine/errors.ts';
import { builtInEntries } from '../../engine/stimuli/built-in.ts';
import { asAnnotated, findStimuli, idFrom, stimulusFrom, uniquelyNamed } from '../../engine/stimuli/load.ts';
import type { Annotation, StimulusRecord } from '../../engine/stimuli/record.ts';
import type { Stimulus } from '../../engine/stimuli/stimulus.ts';
import { keep, listImported, readKept } from '../../engine/stimuli/store.ts';
import { durationMs, samplesIn } from '../../engine/time.ts';
import {
  type AnnotateStimulusOptions,
  annotateStimulusOptionsSchema,
  type ImportStimuliOptions,
  importStimuliOptionsSchema,
  type ListedStimulus,
  type ListStimuliOptions,
  listStimuliOptionsSchema,
  type OpenedStimulus,
  type StimulusOptions,
  stimulusOptionsSchema,
} from './stimuli-options.ts';

function listed(stimulus: Stimulus): ListedStimulus {
  const { record } = asAnnotated(stimulus);
  const entry = builtInEntries().find(({ sha256 }) => sha256 === record.sha256);
  if (entry) return { ...record, id: entry.id, origin: 'built-in', kind: entry.kind, voice: entry.voice };
  const { imported } = readKept(record.sha256);
  return { ...record, ...imported, origin: imported ? 'imported' : 'file', kind: 'question' };
}

async function findAll(names: readonly string[]): Promise<Stimulus[]> {
  return (await Promise.all(names.map(findStimuli))).flat();
}

async function findOne(name: string): Promise<Stimulus> {
  const found = await findStimuli(name);
  if (found.length > 1) throw new InputError(`${name} is a folder of ${found.length} stimuli. Name one of them.`);
  return found[0];
}

export async function listStimuli(options: ListStimuliOptions): Promise<ListedStimulus[]> {
  const { stimuli, all } = validated(listStimuliOptionsSchema, options, 'stimuli');
  const library = [...builtInEntries().filter(({ kind }) => all || kind === 'question'), ...listImported()];
  return (await findAll(stimuli.length > 0 ? stimuli : library.map(({ id }) => id))).map(listed);
}

export async function openStimulus(options: StimulusOptions): Promise<OpenedStimulus> {
  const stimulus = await findOne(validated(stimulusOptionsSchema, options, 'stimuli').stimulus);
  return { stimulus: listed(stimulus), audio: stimulus.audio };
}

/** Copies files or a recording into the library. Nothing is added unless all can be read. */
export async function importStimuli(options: ImportStimuliOptions): Promise<ListedStimulus[]> {
  const source = validated(importStimuliOptionsSchema, options, 'stimuli');
  const stimuli =
    'paths' in source
      ? await findAll(source.paths)
      : [
          await stimulusFrom(
            encodeWav([source.samples], source.sampleRateHz),
            idFrom(source.name),
            'The recording',
            source.text,
          ),
        ];
  return stimuli.map((stimulus) => {
    const library = [...builtInEntries(), ...listImported()];
    if (library.some(({ sha256 }) => sha256 === stimulus.record.sha256)) return listed(stimulus);
    const named = uniquelyNamed(
      stimulus,
      library.map(({ id }) => id),
    );
    const { id, text, sha256 } = named.record;
    keep({ ...readKept(sha256), imported: { id, text } }, named.bytes);
    return listed(named);
  });
}

function checkOrder(annotation: Annotation, { id, sample_count, sample_rate_hz }: StimulusRecord): void {
  const { speech_start_sample: start, speech_end_sample: end, command_start_sample: command = start } = annotation;
  const ms = (sample: number): string => `${durationMs(sample, sample_rate_hz).toFixed(2)} ms`;
  if (end >= sample_count) {
    throw new InputError(
      `The last sample of ${id} is at ${ms(sample_count - 1)}, so its speech cannot end at ${ms(end)}.`,
    );
  }
  if (end <= start) throw new InputError(`The speech in ${id} starts at ${ms(start)}, so it cannot end at ${ms(end)}.`);
  if (command < start || command >= end) {
    throw new InputError(`The command in ${id} must start within its speech, from ${ms(start)} to ${ms(end)}.`);
  }
}

export async function annotateStimulus(options: AnnotateStimulusOptions): Promise<ListedStimulus> {
  const change = validated(annotateStimulusOptionsSchema, options, 'stimuli');
  const stimulus = await findOne(change.stimulus);
  const own = stimulus.record;
  const { record } = change.reset ? stimulus : asAnnotated(stimulus);
  const sample = (ms?: number): number | undefined => (ms === undefined ? ms : samplesIn(ms, own.sample_rate_hz));
  const annotation: Annotation = {
    speech_start_sample: sample(change.speechStartMs) ?? record.speech_start_sample,
    speech_end_sample: sample(change.speechEndMs) ?? record.speech_end_sample,
    command_start_sample:
      change.commandStartMs === null ? undefined : (sample(change.commandStartMs) ?? record.command_start_sample),
  };
  checkOrder(annotation, own);
  const moved = Object.entries(annotation).some(([mark, at]) => own[mark as keyof Annotation] !== at);
  keep({ ...readKept(own.sha256), annotation: moved ? annotation : undefined });
  return listed(stimulus);
}

/** Takes an imported stimulus out of the library. Runs keep their own copies. */
export async function removeStimulus(options: StimulusOptions): Promise<void> {
  const { stimulus } = validated(stimulusOptionsSchema, options, 'stimuli');
  const imported = listImported().find(({ id }) => id === stimulus);
  if (!imported) throw new InputError(`No imported stimulus is named ${stimulus}. List them with: turnscope stimuli`);
  keep({ ...readKept(imported.sha256), imported: undefined });
}
