// Calls whose every wait is known, over lines with noise, jitter and loss.
import { seededRandom } from '../../engine/random.ts';
import { builtIn } from '../../engine/stimuli/built-in.ts';
import { Side, speech } from '../../test/support/scene.ts';
import { type Rtp, rtpOf } from '../../test/support/wire-call.ts';

export const PACKET_MS = 20;
export const DEPTH_MS = 40;
export const TRANSIT_MS = 25;
export const CALL_MS = 120_000;
const TURN_MS = 12_000;
const ANSWERS = ['answer', 'holding', 'transfer', 'greeting'];

export interface KnownTurn {
  readonly t0Ms: number;
  /** From t0 to the reply's first sample, as it arrives and as a buffer plays it. */
  readonly ingressMs: number;
  readonly playoutMs: number;
}

export interface KnownCall {
  readonly turns: readonly KnownTurn[];
  readonly sent: readonly Rtp[];
  /** In the order of their arrival. `dueMs` is when each would have come with no jitter. */
  readonly received: readonly (Rtp & { readonly dueMs: number })[];
}

/** A `quiet` agent sends packets only while it speaks. */
export async function knownCall(seed: number, quiet: boolean): Promise<KnownCall> {
  const random = seededRandom(seed);
  const between = (least: number, most: number): number => least + (most - least) * random();
  const oneOf = <Each>(all: readonly Each[]): Each => all[Math.floor(between(0, all.length))];
  const [caller, agent] = [new Side(CALL_MS), new Side(CALL_MS)];
  const replies = [];
  for (let atMs = 1000; atMs + TURN_MS - 1000 <= CALL_MS; atMs += TURN_MS) {
    const t0Ms = caller.add(atMs + between(0, 500), await speech(oneOf(builtIn('question')).record.id), between(-6, 0));
    const fromMs = Math.round(t0Ms + between(300, 2000));
    replies.push({ t0Ms, fromMs, toMs: agent.add(fromMs, await speech(oneOf(ANSWERS)), between(-6, 0)) });
  }
  caller.addNoise(between(-65, -48), 2 * seed);
  agent.addNoise(between(-65, -48), 2 * seed + 1);

  const [lossShare, meanJitterMs] = [between(0, 0.03), between(0, 8)];
  const jitterMs = Array.from({ length: CALL_MS / PACKET_MS }, () => -meanJitterMs * Math.log(1 - random()));
  const jitterAt = (ms: number): number => jitterMs[Math.floor(ms / PACKET_MS)];
  const spoken = replies.map(({ fromMs, toMs }) => ({ fromMs: fromMs - PACKET_MS, toMs }));
  const received = (await rtpOf(agent, { ssrc: 2 }))
    .filter(({ atMs }) => !quiet || spoken.some(({ fromMs, toMs }) => atMs > fromMs && atMs <= toMs))
    .map((rtp, sequence) => ({
      ...rtp,
      sequence,
      dueMs: rtp.atMs + TRANSIT_MS,
      atMs: rtp.atMs + TRANSIT_MS + jitterAt(rtp.atMs),
    }))
    .filter(() => random() >= lossShare)
    .sort((one, other) => one.atMs - other.atMs);
  const turns = replies.map(({ t0Ms, fromMs }) => {
    const waitMs = fromMs + TRANSIT_MS - t0Ms;
    return { t0Ms, ingressMs: waitMs + jitterAt(fromMs), playoutMs: waitMs + Math.max(DEPTH_MS, jitterAt(fromMs)) };
  });
  return { turns, sent: await rtpOf(caller, { ssrc: 1 }), received };
}
