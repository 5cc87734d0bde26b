// Accuracy where agents really are: behind a trunk, in other codecs and on bad networks. It needs the tests' SIP peers.
import { writeFileSync } from 'node:fs';
import { sweepDelaysMs } from '../calibration/delays.ts';
import type { Calibration } from '../calibration/record.ts';
import { startResponder } from '../calibration/responder/start.ts';
import { encodeWav } from '../engine/audio/wav.ts';
import { openRun, readCall } from '../engine/capture/run-reader.ts';
import { PROFILE_NAMES } from '../engine/network/profiles.ts';
import type { Report } from '../engine/report/schema.ts';
import { percentile } from '../engine/statistics.ts';
import { NS_PER_MS } from '../engine/time.ts';
import { homePath } from '../native/home.ts';
import { startBaresip, startTrunk } from '../test/support/peers.ts';
import { behindRelay, type TurnErrors, turnErrors } from '../test/support/turn-errors.ts';
import { turnscope } from './cli.ts';
import { report } from './row.ts';

const QUICK = ['--stimulus', 'probe', '--patience', 0, '--greeting-wait', 500, '--no-calibrate', '--json'];
const FRAME_MS = 20;

const ms = (value: number): string => `${value.toFixed(3)} ms`;
const p95Of = (errorsMs: readonly number[]): number => percentile(errorsMs.map(Math.abs), 95);
let runs = 0;

async function measure(target: string, flags: (string | number)[], env = {}): Promise<[string, Report[]]> {
  const folder = homePath(`run-${++runs}`);
  const { lines } = await turnscope(['measure', target, ...QUICK, ...flags, '--out', folder], env);
  return [folder, lines.map((line) => JSON.parse(line))];
}

/** Calls a new responder by the way that `to` gives. */
async function errors(to: (address: string) => string, flags: (string | number)[], env = {}): Promise<TurnErrors> {
  const { address, truths, stop } = await startResponder({ delaysMs: sweepDelaysMs(101), answer: 'short-answer' });
  const [folder, reports] = await measure(to(address), flags, env).finally(stop);
  return turnErrors(folder, reports, to(address) === address ? truths : behindRelay(folder, truths));
}

async function behindTrunk(): Promise<void> {
  const sizes = ['--calls', 24, '--concurrency', 24, '--rate', 20];
  const direct = await errors((address) => address, [...sizes, '--turns', 1]);
  const trunk = await startTrunk();
  const { ingressMs } = await errors(
    (address) => trunk.through(address, 'tls'),
    [...sizes, '--turns', 3, '--user', 'caller', '--ca', trunk.caFile],
    { TURNSCOPE_SIP_PASSWORD: trunk.password },
  ).finally(trunk.stop);
  report({
    measure: "Behind Kamailio and rtpengine, over TLS and SRTP (the relay's own time counts as error)",
    goal: 'p95 ≤ 0.25 ms',
    figure: `p95 ${ms(p95Of(ingressMs))}, median ${ms(percentile(ingressMs, 50))}, ${ingressMs.length} turns`,
    baseline: `with no trunk: p95 ${ms(p95Of(direct.ingressMs))}`,
    met: p95Of(ingressMs) <= 0.25,
  });
}

async function inCodec(codec: string, goalMs: number): Promise<void> {
  const { lines } = await turnscope(['calibrate', '--codec', codec, '--json']);
  const { ingress, playout, points, holds_for }: Calibration = JSON.parse(lines[0]);
  const p95Ms = Math.max(ingress.p95_abs_error_ms, playout.p95_abs_error_ms);
  report({
    measure: `Calibration in ${holds_for.codec}`,
    goal: `p95 ≤ ${goalMs} ms`,
    figure: `p95 ${ms(p95Ms)}, bias ${ms(ingress.bias_ms)}, ${points.length} points`,
    baseline: `one packet: ${FRAME_MS} ms`,
    met: p95Ms <= goalMs,
  });
}

async function underProfiles(): Promise<void> {
  const flags = ['--profile', PROFILE_NAMES.join(), '--calls', 4, '--concurrency', 28, '--rate', 20, '--turns', 3];
  const { ingressMs, playoutMs, boundMarginsMs } = await errors((address) => address, flags);
  const holding = boundMarginsMs.filter((marginMs) => marginMs >= -0.25).length;
  // Playout hangs on one early packet, and its truth takes it that the responder sent that one on time.
  for (const [clock, errorsMs] of Object.entries({ ingress: ingressMs, playout: playoutMs })) {
    const within = errorsMs.filter((errorMs) => Math.abs(errorMs) <= 0.25).length;
    const worstMs = Math.max(...errorsMs.map(Math.abs));
    report({
      measure: `Under the seven profiles, ${clock} against the truth for each turn's own packets`,
      goal: 'each turn ≤ 0.25 ms, or a true upper bound',
      figure: `${within} of ${errorsMs.length} turns (p95 ${ms(p95Of(errorsMs))}, worst ${ms(worstMs)}); ${holding} of ${boundMarginsMs.length} upper bounds hold`,
      baseline: `one packet: ${FRAME_MS} ms`,
      met: within > 0 && within === errorsMs.length && holding === boundMarginsMs.length,
    });
  }
}

/** How far a sender's packets lie from a perfect grid, by the kernel's stamps at this end. */
async function offGridMs(target: string): Promise<number[]> {
  const [folder] = await measure(target, ['--turns', 1, '--greeting-wait', 4000, '--timeout', 500]);
  const { kernelNs, firstSample } = (await readCall(openRun(folder), 1)).agent.frames;
  const transitsMs = Array.from(kernelNs, (atNs, frame) => atNs / NS_PER_MS - firstSample[frame] / 8);
  const usualMs = percentile(transitsMs, 50);
  return transitsMs.map((transitMs) => Math.abs(transitMs - usualMs));
}

async function pacing(): Promise<void> {
  const silence = homePath('silence.wav');
  writeFileSync(silence, encodeWav([new Int16Array(30 * 8000)], 8000));
  const config = ['module aufile.so', `audio_source aufile,${silence}`];
  const [phone, responder] = await Promise.all([startBaresip({ config }), startResponder({ answer: 'short-answer' })]);
  const [ours, theirs] = await Promise.all([responder.address, phone.uri('plain')].map(offGridMs)).finally(() =>
    Promise.all([phone.stop(), responder.stop()]),
  );
  const words = (offMs: number[]): string =>
    `p50 ${ms(percentile(offMs, 50))}, p95 ${ms(p95Of(offMs))}, ${offMs.length} packets`;
  report({
    measure: 'Send pacing: distance from the 20 ms grid, by kernel stamps at the receiver',
    goal: 'steadier than baresip',
    figure: words(ours),
    baseline: `baresip playing a file, at the same time: ${words(theirs)}`,
    met: p95Of(ours) < p95Of(theirs),
  });
}

await behindTrunk();
await inCodec('g722', 0.5);
await inCodec('opus', 3);
await underProfiles();
await pacing();
