// Sets aside one side's voice where it comes back on the other side's line.
import type { CallTracks, Track } from '../capture/track.ts';
import { echoReach, maskEcho } from './echo-mask.ts';
import { type Crossing, EARLY_MS, type EchoPath, findEchoPath } from './echo-search.ts';
import { Envelope } from './envelope.ts';
import { roughFloorDbov } from './noise-floor.ts';
import { type AnalysisSettings, STANDARD_SETTINGS, variantNamed } from './settings.ts';
import { hasSound } from './sounds.ts';
import { clipped, lengthOf, type Span } from './spans.ts';
import { thresholdOf } from './thresholds.ts';
import { dueOf, sampleDueAt, stampOf } from './timeline.ts';

/** The last delay is tried first, this far to each side, since that is a small part of the work of a full search. */
const RECHECK_MS = 3;
/** Sidetone, and a room's ringing, are over this soon after the sound. */
const NEAR_ECHO_MS = 300;

export interface Echo extends EchoPath {
  /** In the samples of the line that echoes. */
  readonly reach: Span;
}

export interface EchoFree {
  /** The line with silence in place of its echo. */
  readonly heard: Envelope;
  readonly echoes: readonly Echo[];
}

export interface EchoSource {
  readonly track: Track;
  readonly heard: Envelope;
  readonly talk: readonly Span[];
  /** Unless we sent the sound ourselves, a louder copy is the original. */
  readonly maxGain: number;
  /** Where an audio interface lost some of the sound, or of its echo, so that the two no longer match. */
  readonly glitches?: CallTracks['glitches'];
}

function crossingOf(source: EchoSource, talk: Span, line: Track): Crossing {
  const target = Envelope.of(line);
  const targetFrom = sampleDueAt(line, dueOf(source.track, talk.from));
  const around = { from: targetFrom - target.samplesIn(1000), to: targetFrom + target.samplesIn(3000) };
  const floorDbov = roughFloorDbov(target, clipped(around, { from: 0, to: line.samples.length }));
  const audible = thresholdOf(variantNamed(STANDARD_SETTINGS, 'sensitive'), floorDbov);
  return { source: source.heard, talk, target, targetFrom, audible };
}

/** Most lines are silent while the other side talks, and for the longest delay after it starts: those have no echo. */
function mightEcho({ source, talk, target, targetFrom, audible }: Crossing, maxDelayMs: number): boolean {
  const talkMs = (lengthOf(talk) * 1000) / source.sampleRateHz;
  const to = targetFrom + target.samplesIn(Math.max(talkMs, maxDelayMs + Math.min(talkMs, 200)));
  return hasSound(target, { from: targetFrom, to }, audible);
}

function pathOf(crossing: Crossing, last: EchoPath | undefined, maxDelayMs: number): EchoPath | undefined {
  const lastMs = Math.round(last?.delayMs ?? 0);
  return (
    (last && findEchoPath(crossing, { from: lastMs - RECHECK_MS, to: lastMs + RECHECK_MS })) ??
    findEchoPath(crossing, { from: -EARLY_MS, to: Math.ceil(maxDelayMs) })
  );
}

function isGarbled({ track, glitches = [] }: EchoSource, { from, to }: Span): boolean {
  return glitches.some(({ fromNs, toNs }) => toNs >= stampOf(track, from) && fromNs <= stampOf(track, to));
}

/** Each stretch is judged from the call up to it, so a later turn never changes an earlier one. */
export function setEchoAside(source: EchoSource, line: Track, settings: AnalysisSettings): EchoFree {
  const echoes: Echo[] = [];
  let samples = line.samples;
  const silence = ({ from, to }: Span): void => {
    if (samples === line.samples) samples = samples.slice();
    samples.fill(0, Math.max(0, from), Math.max(0, to));
  };
  for (const talk of source.talk) {
    const crossing = crossingOf(source, talk, line);
    if (!mightEcho(crossing, settings.echo_max_delay_ms)) continue;
    const last = echoes.at(-1);
    if (!last && isGarbled(source, talk)) {
      // Its turn is lost anyway. Left in, its echo would pass for background, and raise the next turns' thresholds.
      const { target, targetFrom } = crossing;
      silence({
        from: targetFrom,
        to: sampleDueAt(line, dueOf(source.track, talk.to)) + target.samplesIn(NEAR_ECHO_MS),
      });
      continue;
    }
    const found = pathOf(crossing, last, settings.echo_max_delay_ms);
    // A word too short to match, or one that is talked over, still has the echo that the line had before.
    const path = found && found.gain <= source.maxGain ? found : last;
    if (!path) continue;
    maskEcho(crossing, path, settings.echo_margin_db).echoOnly.forEach(silence);
    echoes.push({ delayMs: path.delayMs, gain: path.gain, reach: echoReach(crossing, path) });
  }
  return { heard: Envelope.of({ samples, sampleRateHz: line.sampleRateHz }), echoes };
}
