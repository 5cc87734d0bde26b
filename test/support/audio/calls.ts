// Calls from the rig's device `desk` to the reference responder on its device `far`.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { reported, truthsOf } from '../calls.ts';
import { hostStalled, scratch, withResponder } from '../cli.ts';
import { crossWire, RIG_RATE_HZ, withRig } from './rig.ts';

export const REFERENCE = ['--reference-channel', 2];
export const BRISK = ['--stimulus', 'probe', '--patience', 0, '--greeting-wait', 0, '--timeout', 2500];
/** No multiple of a buffer or of a sample, and long enough for the responder's queue. */
const DELAYS_MS = [613.37, 457.01, 806.72, 529.55, 701.13];
const SAME_TURN_NS = 1e9;

/** `body` gets the rig, an environment with a home of its own, and the responder. */
export function withFarEnd(body, flags = []) {
  return withRig(['desk', 'far'], async (rig) => {
    await crossWire(rig, 'desk', 'far');
    const env = { ...rig.env, TURNSCOPE_HOME: scratch() };
    const responding = ['--listen', 'device:far', ...REFERENCE, '--delay', DELAYS_MS.join(), '--json'];
    const answers = ['--answer', 'short-answer', ...flags];
    return withResponder([...responding, ...answers], (_, responder) => body({ rig, env, responder }), env);
  });
}

/**
 * Each figure less the latency that the responder logged for its turn. After a glitch of its own the responder knows
 * no truth and logs none, so such a turn says nothing. `stderr` is the caller's, which names its run.
 */
export function errorsInSamples(report, stderr, responder) {
  const { started_host_ns } = JSON.parse(readFileSync(join(folderIn(stderr), 'run.json'), 'utf8'));
  const errors = reported(report).flatMap(({ t0_ns, ingress_ms }) =>
    truthsOf(responder)
      .filter(({ t0_host_ns }) => Math.abs(t0_host_ns - started_host_ns - t0_ns) < SAME_TURN_NS)
      .map(({ sent_ms }) => Math.abs(((ingress_ms.headline - sent_ms) * RIG_RATE_HZ) / 1000)),
  );
  if (errors.length === 0) throw hostStalled();
  return errors;
}

export function folderIn(stderr) {
  return /The run is in (.+)/.exec(stderr)[1];
}

/** Waits until a running command has printed something on standard error. */
export async function untilItSays({ child, output }, pattern) {
  while (!pattern.test(output.stderr)) {
    if (child.exitCode !== null) throw new Error(`It ended first: ${output.stderr}`);
    await sleep(20);
  }
}

export async function untilFirstQuestion(folder) {
  const events = join(folder, 'calls', '0001.events.jsonl');
  while (!existsSync(events) || !/turn_start|ended/.test(readFileSync(events, 'utf8'))) await sleep(20);
}

/** The process in which a running command holds its device. */
export function audioProcessOf({ child: { pid } }) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim();
  if (!/^\d+$/.test(children)) throw hostStalled();
  return Number(children);
}
