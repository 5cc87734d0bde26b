// Barge-in on live calls, against agents whose stops are programmed.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, vi } from 'vitest';
import { QUICK } from './support/calls.ts';
import { hostStalled, scratch, turnscope, withResponder } from './support/cli.ts';

vi.setConfig({ testTimeout: 180_000 });

/** Three calls, since a stall of the host can take any one interjection. */
async function cutInto(responding, ...more) {
  const out = join(scratch(), 'run');
  const sizes = ['--calls', 3, '--concurrency', 3, '--turns', 2];
  const call = (address) => turnscope(['barge-in', address, ...sizes, ...QUICK, '--out', out, ...more]);
  const [{ barge_in: bargeIn, calls }] = (await withResponder(responding, call)).json;
  const reported = bargeIn.trials.filter(({ status }) => status === 'reported');
  const stalled = calls.some(({ worst_pacing_ms }) => worst_pacing_ms > 5);
  if (stalled && bargeIn.results.interruption.n_reported < 2) throw hostStalled();
  return { ...bargeIn, reported, stalled, out };
}

test.concurrent.for(['sip:127.0.0.1:0', 'rtp://127.0.0.1:0'])('times a stop at %s', async (listen, { expect }) => {
  const { reported, results, stalled, out } = await cutInto(['--listen', listen, '--stop-delay', 733.3]);
  const errorsMs = reported.map(({ ingress_ms }) => ingress_ms - 733.3);
  const leastMs = Math.min(...errorsMs.map(Math.abs));
  if (stalled && leastMs >= 0.25) throw hostStalled();
  expect(leastMs).toBeLessThan(0.25);
  expect(Math.min(...errorsMs)).toBeGreaterThan(-5);
  expect(results.interruption).toMatchObject({ n_attempted: 3, stopped_share: 1, n_resumed: 0 });
  expect(results.backchannel.n_resumed).toBe(results.backchannel.n_reported);

  const [csv, policy] = ['stops.csv', 'policy.toml'].map((name) => join(out, '..', name));
  await turnscope(['export', out, '-o', csv]);
  expect(readFileSync(csv, 'utf8')).toContain(`,${reported[0].ingress_ms},`);
  writeFileSync(policy, '[barge-in.clean.interrupt]\nstopped = 0.5\np95 = 1500\n');
  expect((await turnscope(['check', out, '--policy', policy])).code).toBe(0);
});

test.concurrent('an agent that never stops has 0%, though its answers are short', async ({ expect }) => {
  const { results } = await cutInto(['--stop-delay', 'never', '--answer', 'short-answer']);
  expect(results.interruption).toMatchObject({ stopped_share: 0, ingress: { p50_ms: null } });
});

test.concurrent('a Realtime engine that sends its answer at once stops when it clears it', async ({ expect }) => {
  const engine = ['--listen', 'ws://127.0.0.1:0', '--delay', 600, '--burst'];
  const { results } = await cutInto(engine, '--protocol', 'realtime', '--kinds', 'interruption');
  expect(results.interruption.stopped_share).toBe(1);
});
