// A PBX or relay gives each leg of a call its own Call-ID and ports, and may transcode. What they share is the sound.
import { levelDbov } from '../../analysis/levels.ts';
import { frameEnd } from '../../analysis/timeline.ts';
import { NS_PER_MS, NS_PER_S } from '../../time.ts';
import type { Track } from '../track.ts';
import type { SideTracks } from './file.ts';
import { type Leg, lastNsOf } from './legs.ts';

const STEP_NS = 20 * NS_PER_MS;
const LONGEST_RELAY_STEPS = 25;
/** Hanging up one leg ends the other. */
const END_TOGETHER_NS = 5 * NS_PER_S;
const SOUND_DBOV = -45;
const LEAST_SHARED = 0.8;
const MOST_STEPS = 3000;

export interface Candidate {
  readonly leg: Leg;
  load(): Promise<SideTracks>;
}

/** The steps of the capture's time in which each side made a sound, from the first on. */
type Rhythm = readonly [caller: Int32Array, agent: Int32Array];

function soundingSteps({ frames, samples, sampleRateHz }: Track): Int32Array {
  const steps = new Set<number>();
  for (let frame = 0; frame < frames.stampNs.length && steps.size < MOST_STEPS; frame++) {
    const startNs = frames.stampNs[frame];
    if (levelDbov(samples, frames.firstSample[frame], frameEnd(frames, frame)) < SOUND_DBOV) continue;
    const endNs = startNs + (frames.sampleCount[frame] * NS_PER_S) / sampleRateHz;
    for (let step = Math.floor(startNs / STEP_NS); step * STEP_NS < endNs; step++) steps.add(step);
  }
  return Int32Array.from(steps).sort();
}

/** Whether one side sounds as another does, at one lag. Only the time in which both are known counts. */
function alike(one: Int32Array, other: Int32Array, fromStep: number): boolean {
  const toStep = Math.min(
    ...[one, other].map((steps) => (steps.length < MOST_STEPS ? Number.POSITIVE_INFINITY : steps[steps.length - 1])),
  );
  const [ours, theirs] = [one, other].map((steps) => steps.filter((step) => step >= fromStep && step <= toStep));
  const known = new Set(theirs);
  for (let lag = -LONGEST_RELAY_STEPS; lag <= LONGEST_RELAY_STEPS; lag++) {
    const shared = ours.reduce((sum, step) => sum + Number(known.has(step + lag)), 0);
    if (shared >= LEAST_SHARED * Math.max(ours.length, theirs.length)) return true;
  }
  return false;
}

/** Whether `second` could carry on from `first`. Calls side by side, as in a load test, share a start or an end. */
function chained(first: Leg, second: Leg): boolean {
  const [one, other] = [first, second].map(({ dialog, caller }) => dialog?.invite ?? caller[0]);
  if (first.dialog && second.dialog) {
    const same = (end: 'source' | 'destination'): boolean =>
      one[end].address === other[end].address && one[end].port === other[end].port;
    return !same('source') && !same('destination');
  }
  const hosts = [first, second].flatMap(({ caller: [{ source, destination }] }) => [
    source.address,
    destination.address,
  ]);
  return new Set(hosts).size > 2;
}

/** The legs that carry the same call as another, each with the one to measure in its place. */
export async function repeatedLegs<One extends Candidate>(
  candidates: readonly One[],
  preferred: (leg: Leg) => boolean,
): Promise<Map<One, One>> {
  const endOf = new Map(candidates.map((each) => [each, lastNsOf([...each.leg.caller, ...each.leg.agent])]));
  const endNs = (each: One): number => endOf.get(each) ?? 0;
  const rhythms = new Map<One, Rhythm>();
  const rhythmOf = async (each: One): Promise<Rhythm> => {
    const known = rhythms.get(each);
    if (known) return known;
    const { caller, agent } = await each.load();
    const rhythm = [soundingSteps(caller), soundingSteps(agent)] as const;
    rhythms.set(each, rhythm);
    return rhythm;
  };
  const sameCall = async (first: One, second: One): Promise<boolean> => {
    const [[a, b], [c, d]] = [await rhythmOf(first), await rhythmOf(second)];
    const from = Math.max(...[first, second].map(({ leg }) => leg.caller[0].log.firstNs)) / STEP_NS;
    return (alike(a, c, from) && alike(b, d, from)) || (alike(a, d, from) && alike(b, c, from));
  };

  const repeated = new Map<One, One>();
  const byEnd = candidates.toSorted((one, other) => endNs(one) - endNs(other));
  for (const [index, one] of byEnd.entries()) {
    for (let next = index + 1; next < byEnd.length && endNs(byEnd[next]) - endNs(one) < END_TOGETHER_NS; next++) {
      const [first, second] = [one, byEnd[next]].sort(
        (a, b) => Number(preferred(b.leg)) - Number(preferred(a.leg)) || a.leg.startNs - b.leg.startNs,
      );
      if (repeated.has(first) || repeated.has(second) || !chained(first.leg, second.leg)) continue;
      if (await sameCall(first, second)) repeated.set(second, first);
    }
    rhythms.delete(one);
  }
  return repeated;
}
