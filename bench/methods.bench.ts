// How far off the usual methods are, beside Turnscope's analysis of a capture of the same calls.
import { writeFileSync } from 'node:fs';
import { isReported, type Report } from '../engine/report/schema.ts';
import { percentile } from '../engine/statistics.ts';
import { NS_PER_MS } from '../engine/time.ts';
import { homePath } from '../native/home.ts';
import { captureBytes } from '../test/support/pcap.ts';
import { packetsOf } from '../test/support/wire-call.ts';
import { turnscope } from './cli.ts';
import { type KnownCall, knownCall } from './methods/calls.ts';
import { type Method, type Reading, USUAL_METHODS } from './methods/usual.ts';
import { report } from './row.ts';

const CALLS = 12;
/** A reading is of a turn if its question ends this near the true end. */
const SAME_TURN_MS = 1000;

async function ourReadings({ sent, received }: KnownCall): Promise<Record<Method['truth'], Reading[]>> {
  const path = homePath('call.pcap');
  const packets = packetsOf({
    caller: { host: '192.0.2.1', port: 4000, packets: sent },
    agent: { host: '198.51.100.1', port: 6000, packets: received },
  });
  writeFileSync(path, captureBytes(packets));
  const { lines } = await turnscope(['analyze', path, '--json']);
  const turns = lines.flatMap((line) => (JSON.parse(line) as Report).measurements).filter(isReported);
  const readings = (clock: 'ingress_ms' | 'playout_ms'): Reading[] =>
    turns.map(({ t0_ns, figure }) => ({ t0Ms: packets[0].atMs + t0_ns / NS_PER_MS, waitMs: figure[clock] }));
  return { ingressMs: readings('ingress_ms'), playoutMs: readings('playout_ms') };
}

/** A turn with no reading counts as infinitely far off. */
function scored(calls: readonly KnownCall[], readings: readonly Reading[][], truth: Method['truth']) {
  const errorsMs = calls.flatMap(({ turns }, call) =>
    turns.map((turn) => {
      const reading = readings[call].findLast(({ t0Ms }) => Math.abs(t0Ms - turn.t0Ms) < SAME_TURN_MS);
      return Math.abs((reading?.waitMs ?? Number.POSITIVE_INFINITY) - turn[truth]);
    }),
  );
  const found = errorsMs.filter(Number.isFinite);
  const [p50, p95] = [50, 95].map((rank) => percentile(found, rank)?.toFixed(1));
  const count = `${found.length} of ${errorsMs.length} turns`;
  return {
    p95Ms: percentile(errorsMs, 95),
    text: found.length > 0 ? `median ${p50} ms, p95 ${p95} ms, ${count}` : count,
  };
}

for (const quiet of [false, true]) {
  const calls = await Promise.all(Array.from({ length: CALLS }, (_, call) => knownCall(call + 1, quiet)));
  const ours = [];
  for (const call of calls) ours.push(await ourReadings(call));
  for (const { name, truth, read } of USUAL_METHODS) {
    const own = scored(
      calls,
      ours.map((each) => each[truth]),
      truth,
    );
    const usual = scored(calls, calls.map(read), truth);
    report({
      measure: `error in ${truth.replace('Ms', '')} MRL with noise, jitter and loss, from an agent that ${quiet ? 'sends only speech' : 'always sends'}`,
      goal: 'a lower p95 than the usual method',
      figure: own.text,
      baseline: `${name}: ${usual.text}`,
      met: own.p95Ms < usual.p95Ms,
    });
  }
}
