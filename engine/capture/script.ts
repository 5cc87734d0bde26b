// What the caller of a live call did, from its events, placed on its track.
import { frameEnd } from '../analysis/timeline.ts';
import { InputError } from '../errors.ts';
import { type StimulusRecord, sampleAtRate } from '../stimuli/record.ts';
import { samplesIn } from '../time.ts';
import type { CallEvent, SentPosition } from './events.ts';
import type { LineTracks } from './line-reader.ts';
import type { Interjection, Script, ScriptedTurn } from './track.ts';

export type EventOf<Type extends CallEvent['type']> = Extract<CallEvent, { type: Type }>;

export function eventsOf<Type extends CallEvent['type']>(events: readonly CallEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

/** Where a sample of a stimulus lies on the caller's track. One that never left lies past the track's end. */
export function sentSample(line: LineTracks, start: SentPosition, stimulus: StimulusRecord, sample: number): number {
  const { frames, sampleRateHz } = line.caller;
  const last = frames.firstSample.length - 1;
  if (start.frame > last) return (last < 0 ? 0 : frameEnd(frames, last)) + sampleAtRate(stimulus, sample, sampleRateHz);
  const codec = line.codecOfFrame?.(start.frame) ?? { sampleRateHz, delayMs: 0 };
  const played = start.offset + sampleAtRate(stimulus, sample, codec.sampleRateHz);
  const offset = (played * sampleRateHz) / codec.sampleRateHz + samplesIn(codec.delayMs, sampleRateHz);
  return frames.firstSample[start.frame] + offset;
}

function stimulusOf(stimuli: readonly StimulusRecord[], turn: number, stimulusId: string): StimulusRecord {
  const stimulus = stimuli.find(({ id }) => id === stimulusId);
  if (stimulus) return stimulus;
  throw new InputError(`Turn ${turn} played the stimulus ${stimulusId}, which run.json does not list.`);
}

function interjectionsOf(
  events: readonly CallEvent[],
  stimuli: readonly StimulusRecord[],
  line: LineTracks,
): Interjection[] | undefined {
  const starts = new Map(eventsOf(events, 'interjection').map(({ turn, start }) => [turn, start]));
  return eventsOf(events, 'dial')[0]?.interjections?.flatMap((planned, index) => {
    if (planned === null) return [];
    const [turn, { stimulus: stimulusId, kind }] = [index + 1, planned];
    const [start, stimulus] = [starts.get(turn), stimulusOf(stimuli, turn, stimulusId)];
    return {
      turn,
      stimulusId,
      kind,
      startSample: start && sentSample(line, start, stimulus, stimulus.speech_start_sample),
    };
  });
}

export function scriptOf(events: readonly CallEvent[], stimuli: readonly StimulusRecord[], line: LineTracks): Script {
  // A turn that was spoken again counts from its last start.
  const starts = new Map(eventsOf(events, 'turn_start').map((event) => [event.turn, event]));
  const ends = new Map(eventsOf(events, 'turn_end').map(({ turn, at_ns }) => [turn, at_ns]));
  const turns = [...starts.values()].map(({ turn, stimulus: stimulusId, start }): ScriptedTurn => {
    const stimulus = stimulusOf(stimuli, turn, stimulusId);
    const place = (sample: number): number => sentSample(line, start, stimulus, sample);
    return {
      turn,
      stimulusId,
      startSample: place(0),
      commandSample: place(stimulus.command_start_sample ?? stimulus.speech_start_sample),
      speechEndSample: place(stimulus.speech_end_sample),
      endNs: ends.get(turn),
    };
  });
  const greetingEndNs = eventsOf(events, 'greeting_end').at(-1)?.at_ns;
  const interjections = interjectionsOf(events, stimuli, line);
  const endedBy = eventsOf(events, 'ended').at(-1)?.by;
  // A stop or a crash is none of the agent's doing, so what it cut short or prevented was never attempted.
  if (endedBy === undefined || endedBy === 'stopped')
    return { turns, unspoken: [], interjections, greetingEndNs, stopped: true };
  const planned = (eventsOf(events, 'dial')[0]?.plan ?? []).map((stimulusId, index) => ({
    turn: index + 1,
    stimulusId,
  }));
  return { turns, unspoken: planned.filter(({ turn }) => !starts.has(turn)), interjections, greetingEndNs };
}
