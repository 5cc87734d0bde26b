import { mean, sampleCorrelation, standardDeviation } from 'simple-statistics';
import { describe, expect, test } from 'vitest';
import { channelFault, checkChannel } from '../calibration/channel-check.ts';
import { Channel } from '../engine/network/channel.ts';
import { meanDelayMs, PROFILES } from '../engine/network/profiles.ts';

const PACKETS = 100_000;
const FRAME_NS = 20e6;

/** Each packet's delay in milliseconds, or undefined where it is lost. */
function fates(profile, seed = 1, count = PACKETS) {
  const channel = new Channel(profile, seed);
  return Array.from({ length: count }, (_, packet) => channel.delayNs(packet * FRAME_NS)).map((ns) => ns && ns / 1e6);
}
const arrived = (delaysMs) => delaysMs.filter((ms) => ms !== undefined);

describe.for([
  // The name, floor, jitter, share lost, and mean length of a burst of losses.
  ['delay', 40, 0, 0, 0],
  ['jitter', 40, 10, 0, 0],
  ['loss', 0, 0, 0.03, 1.03],
  ['mobile', 60, 20, 0.03, 1.03],
  ['lte', 40, 3, 0.01, 2],
  ['lte-bad', 36, 30, 0.0625, 2.08],
])('%s', ([name, floorMs, jitterMs, lostShare, burst]) => {
  const all = fates(PROFILES[name]);
  const delaysMs = arrived(all);

  test('has a hard floor, to which jitter only adds (mistake 5)', () => {
    expect(delaysMs.reduce((least, ms) => Math.min(least, ms))).toBeCloseTo(floorMs, 1);
    expect(Math.abs(mean(delaysMs) - meanDelayMs(PROFILES[name]))).toBeLessThanOrEqual(0.05 * jitterMs);
    expect(Math.abs(standardDeviation(delaysMs) - jitterMs)).toBeLessThanOrEqual(0.05 * jitterMs);
  });

  test('loses its share, in bursts of its length', () => {
    const lost = PACKETS - delaysMs.length;
    const bursts = all.filter((ms, packet) => ms === undefined && all[packet + 1] !== undefined).length;
    expect(Math.abs(lost / PACKETS - lostShare)).toBeLessThanOrEqual(0.1 * lostShare);
    expect(Math.abs((lost / bursts || 0) - burst)).toBeLessThanOrEqual(0.1 * burst);
  });
});

test('a radio link keeps packets in order, and its delay drifts', () => {
  const overtakes = (name) => {
    const arrivalsMs = fates(PROFILES[name]).flatMap((ms, packet) => (ms === undefined ? [] : ms + 20 * packet));
    return arrivalsMs.some((ms, at) => ms < arrivalsMs[at - 1]);
  };
  expect(['lte', 'lte-bad', 'jitter'].map(overtakes)).toEqual([false, false, true]);
  const delaysMs = arrived(fates(PROFILES['lte-bad']));
  expect(sampleCorrelation(delaysMs.slice(1), delaysMs.slice(0, -1))).toBeCloseTo(0.95, 1);
});

test('a seed gives the same fates again, and another gives others', () => {
  expect(fates(PROFILES.mobile, 7, 100)).toEqual(fates(PROFILES.mobile, 7, 100));
  expect(fates(PROFILES.mobile, 7, 100)).not.toEqual(fates(PROFILES.mobile, 8, 100));
});

test('calibration notices by itself a network whose jitter is symmetric (mistake 5)', () => {
  const { jitter } = PROFILES;
  const [ups, downs] = [1, 2].map((seed) => fates(jitter, seed, 72));
  const faultWith = (shiftMs) =>
    channelFault(
      checkChannel(
        jitter,
        ups.map((upMs, turn) => ({ path_ms: upMs + downs[turn] + 2 * shiftMs, residual_ms: 0 })),
      ),
    );
  expect(faultWith(0)).toBeUndefined();
  expect(faultWith(jitter.delayMs - meanDelayMs(jitter))).toMatch(/beyond chance/);
});
