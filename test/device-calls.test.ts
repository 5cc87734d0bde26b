// Conversations through a virtual audio interface, held to the log of the responder at the cable's other end.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import {
  audioProcessOf,
  BRISK,
  errorsInSamples,
  folderIn,
  REFERENCE,
  untilFirstQuestion,
  untilItSays,
  withFarEnd,
} from './support/audio/calls.ts';
import { RIG_NEEDS, RIG_TEST } from './support/audio/rig.ts';
import { hostStalled, scratch, start, turnscope } from './support/cli.ts';
import { describeWith } from './support/needs.ts';

const measuring = (turns, flags) => ['measure', 'device:desk', ...BRISK, '--turns', turns, ...flags, '--json'];

async function measure(env, turns, flags) {
  const { json, stderr } = await turnscope(measuring(turns, flags), env);
  expect(json, stderr).toHaveLength(1);
  return { report: json[0], stderr };
}

describeWith(RIG_NEEDS, 'measure device:NAME', () => {
  test('is right to 2 samples with a reference channel, and an upper bound with nothing', RIG_TEST, () =>
    withFarEnd(async ({ env, responder }) => {
      const { report, stderr } = await measure(env, 5, REFERENCE);
      expect(report.measurement).toMatchObject({ reference_point: 'endpoint-audio', playout_target_ms: 0 });
      expect(report.results.bound).toBe('estimate');
      expect(Math.max(...errorsInSamples(report, stderr, responder))).toBeLessThanOrEqual(2);

      const bare = await measure(env, 1, []);
      expect(bare.report.results.bound).toBe('upper-bound');
      expect(bare.report.bound_reasons[0].why).toContain('--reference-channel');
      // It is long by the interface's round trip, which is whole buffers.
      expect(errorsInSamples(bare.report, bare.stderr, responder)[0]).toBeGreaterThan(1000);
      const { stdout } = await turnscope(['analyze', folderIn(bare.stderr)]);
      expect(stdout).toContain(`≤ ${bare.report.results.ingress.p50_ms.toFixed(1)} ms`);
    }),
  );

  test('gives no wrong figure when its audio process stalls, and loses no turn when it is killed', RIG_TEST, () =>
    withFarEnd(async ({ env, responder }) => {
      const run = start(measuring(20, REFERENCE), env);
      // The next question is then on its way, the wait for its answer under way, or the answer begun.
      for (const [turn, afterMs] of [
        [1, 700],
        [2, 1200],
        [3, 1700],
      ]) {
        await untilItSays(run, new RegExp(`turn ${turn} `));
        await sleep(afterMs);
        const pid = audioProcessOf(run);
        process.kill(pid, 'SIGSTOP');
        await sleep(250);
        process.kill(pid, 'SIGCONT');
      }
      await untilItSays(run, /turn 5 /);
      process.kill(audioProcessOf(run), 'SIGKILL');
      const { code, json, stderr } = await run.done;
      const [report] = json;
      // The rig waits for the process, so no sample is lost. The time is, which an agent on its own clock would show.
      if (report.results.n_reported === 0 || !report.results.discard_reasons.audio_glitch) throw hostStalled();

      expect(code).toBe(0);
      expect(stderr).toContain('was lost');
      expect(Math.max(...errorsInSamples(report, stderr, responder))).toBeLessThanOrEqual(2);
      const shown = [...stderr.matchAll(/turn (\d+) +([\d.]+) ms/g)].map(([, turn, ms]) => [Number(turn), ms]);
      const kept = report.measurements.flatMap((one) =>
        one.ingress_ms ? [[one.turn, one.ingress_ms.headline.toFixed(1)]] : [],
      );
      expect(kept.slice(0, shown.length)).toEqual(shown);
      expect(report.results.n_attempted).toBe(20);
    }),
  );

  test('discards a turn in which samples slip, and goes on through sidetone, hiss and hum', RIG_TEST, () =>
    withFarEnd(async ({ rig, env, responder }) => {
      await rig.wire('desk:1', 'desk:1', { delaySamples: 300, gain: 0.3 });
      await rig.addNoise('desk:1', 0.001, 0.01);
      const folder = scratch();
      const run = start(measuring(3, [...REFERENCE, '--out', folder]), env);
      // So early that the silence before the next opening would pass for the input's noise floor.
      await untilFirstQuestion(folder);
      await sleep(600);
      await rig.wire('desk:2', 'desk:2', { delaySamples: 3 });
      await sleep(100);
      await rig.wire('desk:2', 'desk:2');
      const { json, stderr } = await run.done;
      const [report] = json;
      if (report.results.n_reported === 0) throw hostStalled();

      expect(report.results.discard_reasons.audio_glitch).toBeGreaterThan(0);
      expect(report.results.advisory_flags.echo).toBe(report.results.n_reported);
      // The sidetone of the question that was cut must not pass for background, which would make onsets late.
      expect(report.results.advisory_flags.background_audio).toBeUndefined();
      expect(Math.max(...errorsInSamples(report, stderr, responder))).toBeLessThanOrEqual(5);
    }),
  );

  test('takes out a calibrated loudspeaker and microphone, once the distance is declared', RIG_TEST, () =>
    withFarEnd(async ({ rig, env, responder }) => {
      const flight = (metres) => Math.round((48_000 * metres) / 343);
      const [loudspeaker, microphone] = [200, 90];
      await rig.wire('desk:1', 'far:1', { gain: 0 });
      await rig.wire('desk:1', 'desk:1', { delaySamples: loudspeaker + flight(0.1) + microphone, gain: 0.2 });
      const calibration = await turnscope(['calibrate', '--device', 'desk', ...REFERENCE, '--distance', 0.1], env);
      if (calibration.code !== 0) throw hostStalled();

      await rig.wire('desk:1', 'far:1', { delaySamples: loudspeaker + flight(1.5) });
      await rig.wire('far:1', 'desk:1', { delaySamples: flight(1.5) + microphone });
      const { report, stderr } = await measure(env, 1, [...REFERENCE, '--distance', 1.5]);
      expect(report.results.bound).toBe('estimate');
      expect(Math.max(...errorsInSamples(report, stderr, responder))).toBeLessThanOrEqual(2);
    }),
  );
});
