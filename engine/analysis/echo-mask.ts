// Takes an echo out by its level, which survives transcoding, a loudspeaker and a room, where its waveform does not.
import { WORD_PAUSE_MS } from './earlier-audio.ts';
import type { Crossing, EchoPath } from './echo-search.ts';
import { Envelope, WINDOW_MS } from './envelope.ts';
import { powerOfDbov, powerRatio } from './levels.ts';
import { roughSoundsIn, soundsIn } from './sounds.ts';
import { awayFrom, joined, lengthOf, type Span, within } from './spans.ts';

/** The delay may wander this far, as when the path drops or repeats two frames. */
const SLACK_FRAMES = 9;
/** A room rings on, for up to this long and losing at least this much in each frame. */
const TAIL_MS = 800;
const TAIL_DECAY = powerRatio(-0.3);
const TAIL_MEMORY_FRAMES = 8;
/** Sound over the mask is the other side's own only where there is this much of it, in runs of the sustain time. */
const OWN_SOUND_MS = 80;
const OWN_SUSTAIN_MS = 10;
/** The level to which the mask is scaled, leaving room above it in 16 bits. */
const UNIT_DBOV = -40;

/** The samples of the target that an echo can reach. */
export function echoReach({ source, talk, target, targetFrom }: Crossing, { delayMs }: EchoPath): Span {
  const talkMs = (lengthOf(talk) * 1000) / source.sampleRateHz;
  return {
    from: Math.max(0, targetFrom + target.samplesIn(delayMs - SLACK_FRAMES * WINDOW_MS)),
    to: Math.min(target.samples.length, targetFrom + target.samplesIn(delayMs + talkMs + TAIL_MS)),
  };
}

function maxOf(values: Float64Array, from: number, to: number): number {
  let most = 0;
  for (let index = Math.max(0, from); index < to; index++) most = Math.max(most, values[index]);
  return most;
}

/** The most power that the echo can have in each frame of its reach. */
function expectedPowers(crossing: Crossing, path: EchoPath, reach: Span): Float64Array {
  const { source, talk, target, targetFrom } = crossing;
  const count = Math.ceil(lengthOf(reach) / target.window);
  const ratio = source.sampleRateHz / target.sampleRateHz;
  const origin = reach.from - targetFrom - target.samplesIn(path.delayMs);
  const sourceAt = (frame: number): number => talk.from + Math.round((origin + frame * target.window) * ratio);
  const sent = new Float64Array(count + 2 * SLACK_FRAMES);
  for (let frame = 0; frame < sent.length; frame++) {
    sent[frame] = source.power(sourceAt(frame - SLACK_FRAMES), sourceAt(frame - SLACK_FRAMES + 1));
  }
  const seen = new Float64Array(count);
  const expected = new Float64Array(count);
  for (let frame = 0, last = 0; frame < count; frame++) {
    seen[frame] = target.power(reach.from + frame * target.window, reach.from + (frame + 1) * target.window);
    // The tail follows the line down, so a dry line is unmasked at once and a ringing room only as it dies away.
    const tail = Math.min(last * TAIL_DECAY, maxOf(seen, frame - TAIL_MEMORY_FRAMES, frame));
    last = Math.max(path.gain * maxOf(sent, frame, frame + 2 * SLACK_FRAMES + 1), tail);
    expected[frame] = last;
  }
  return expected;
}

export interface Masking {
  /** Where the line holds nothing but echo. */
  readonly echoOnly: readonly Span[];
  /** Where the other side is heard over it. */
  readonly own: readonly Span[];
}

export function maskEcho(crossing: Crossing, path: EchoPath, marginDb: number): Masking {
  const { target, audible } = crossing;
  const reach = echoReach(crossing, path);
  const least = powerOfDbov(audible.levelDbov);
  const margin = powerRatio(marginDb);
  const unit = powerOfDbov(UNIT_DBOV);
  const scaled = new Int16Array(Math.max(0, lengthOf(reach)));
  const masked: Span[] = [];
  expectedPowers(crossing, path, { ...reach, to: reach.from + scaled.length }).forEach((expected, frame) => {
    const from = frame * target.window;
    const to = Math.min(scaled.length, from + target.window);
    const scale = Math.sqrt(unit / Math.max(least, expected * margin));
    if (expected * margin > least) masked.push({ from, to });
    for (let index = from; index < to; index++) {
      scaled[index] = Math.max(-32767, Math.min(32767, target.samples[reach.from + index] * scale));
    }
  });
  const over = Envelope.of({ samples: scaled, sampleRateHz: target.sampleRateHz });
  const threshold = { levelDbov: UNIT_DBOV, sustainMs: OWN_SUSTAIN_MS };
  const sounds = [...soundsIn(over, { from: 0, to: scaled.length }, threshold)];
  const heardFor = (stretch: Span): number => within(sounds, stretch).reduce((sum, each) => sum + lengthOf(each), 0);
  const own = joined(sounds, target.samplesIn(WORD_PAUSE_MS))
    .filter((stretch) => heardFor(stretch) >= target.samplesIn(OWN_SOUND_MS))
    .flatMap((stretch) => {
      // A stray peak of echo just before the other side speaks is no part of its speech.
      const [first] = roughSoundsIn(over, stretch, { ...threshold, sustainMs: 2 * OWN_SUSTAIN_MS });
      const lead = joined(within(sounds, stretch), 4 * target.window).find(({ to }) => to > first?.from);
      return lead ? [{ from: lead.from, to: stretch.to }] : [];
    });
  const placed = ({ from, to }: Span): Span => ({ from: reach.from + from, to: reach.from + to });
  return {
    echoOnly: joined(masked, 1)
      .flatMap((span) => awayFrom(own, 0, span))
      .map(placed),
    own: own.map(placed),
  };
}
