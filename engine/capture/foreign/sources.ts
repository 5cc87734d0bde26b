// The user's choices turn the calls found in a file into sources for reports.
import { Envelope } from '../../analysis/envelope.ts';
import { SILENCE_DBOV } from '../../analysis/levels.ts';
import { RUMBLE_CUTOFF_HZ, withoutRumble } from '../../analysis/rumble.ts';
import { speechLevelDbov } from '../../analysis/vowels.ts';
import { InputError } from '../../errors.ts';
import type { ReportContext } from '../../report/context.ts';
import { REFERENCE_POINT_WORDS } from '../../report/words.ts';
import type { Choices } from '../choices.ts';
import type { LoadedCall, Opened } from '../source.ts';
import type { Track } from '../track.ts';
import { castingOf } from './caller.ts';
import { isStampedInRealTime, streamHoldsSpeech } from './channels.ts';
import { callRefusal, type ForeignCall, type ForeignFile, type SideTracks } from './file.ts';

const SIDE_UNKNOWN =
  "The side at which it was made is not stated. If that was the agent's, the caller's path is left out, and the figures are lower bounds.";

const FILTERED = `A side with hum or a constant offset was heard through a ${RUMBLE_CUTOFF_HZ} Hz high-pass filter.`;
const FAINTEST_CALLER_DBOV = -48;

function pointOf(
  { source }: ForeignFile,
  { reference_point: given, captured_at, declaration }: Choices,
): ReportContext['point'] {
  const reference_point = given ?? (source.kind === 'capture' ? 'host-capture' : 'unspecified-recording');
  const { detail } = REFERENCE_POINT_WORDS[reference_point];
  return { reference_point, notes: captured_at ? detail : `${detail} ${SIDE_UNKNOWN}`, captured_at, declaration };
}

function swappedOver(tracks: SideTracks): SideTracks {
  const signals = tracks.signals.map((signal) => ({
    ...signal,
    from: signal.from === 'caller' ? ('agent' as const) : ('caller' as const),
  }));
  return { ...tracks, caller: tracks.agent, agent: tracks.caller, signals };
}

/** Without the caller's vowels and their times, no question's end can be found. */
function refuseUnlessHeard(track: Track, caller: string): void {
  if (!isStampedInRealTime(track))
    throw new InputError(
      'Its stamps do not follow real time: most packets have the stamp of the one before. Use the original capture.',
    );
  if (!streamHoldsSpeech(track))
    throw new InputError(
      `There is no speech from the caller (${caller}), only silence or a steady sound. If the sides are the other way round, add --swap.`,
    );
  const levelDbov = speechLevelDbov(Envelope.of(track), { from: 0, to: track.samples.length }, SILENCE_DBOV);
  if ((levelDbov ?? SILENCE_DBOV) < FAINTEST_CALLER_DBOV)
    throw new InputError(
      `The caller (${caller}) is too faint to time: no vowel reaches ${FAINTEST_CALLER_DBOV} dBov. Raise that side's level.`,
    );
}

async function load({ call, facts, load }: ForeignCall, swapped: boolean, words: string): Promise<LoadedCall> {
  const { notes = [], ...raw } = swapped ? swappedOver(await load()) : await load();
  const [caller, agent] = [raw.caller, raw.agent].map(withoutRumble);
  refuseUnlessHeard(caller, words);
  return {
    tracks: { ...raw, caller, agent, call, answeredNs: facts.answered_ns },
    record: { caller: words },
    notes: caller !== raw.caller || agent !== raw.agent ? [...notes, FILTERED] : notes,
  };
}

/** One source for each agent that the file's calls reach. */
export function foreignSources(file: ForeignFile, choices: Choices): Opened {
  const refusals = [...file.refusals];
  const cast = file.calls.flatMap((found) => {
    const casting = castingOf(found.facts, choices);
    if (!('why' in casting)) return { found, ...casting };
    refusals.push({ ...callRefusal(file.path, found.call, casting.why), callers: casting.callers });
    return [];
  });
  const sources = [...Map.groupBy(cast, ({ agent }) => choices.name ?? agent.identity)].map(
    ([sut_identifier, calls]) => ({
      context: {
        source: file.source,
        subject: { sut_identifier },
        point: pointOf(file, choices),
        stimuli: [],
        calibrations: [],
        notes: file.notes,
      },
      calls: calls.map(({ found, swapped, words }) => ({
        call: found.call,
        captures: found.captures,
        load: () => load(found, swapped, words),
      })),
    }),
  );
  return { sources, refusals: refusals.sort((one, other) => (one.call ?? 0) - (other.call ?? 0)), close: file.close };
}
