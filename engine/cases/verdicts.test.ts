// What becomes of a verdict besides its judge's demands: stalls, the run's other calls, and a policy.
import { describe, expect, test } from 'vitest';
import { reportOf } from '../../test/support/reports.ts';
import { checkRun } from '../report/check/check.ts';
import { parsePolicy } from '../report/check/policy.ts';
import { decide, fail, failForSilence, inTime, neverCame, pass } from './judging/judgement.ts';
import { collated } from './schema.ts';
import { casesHeadline, casesPassed } from './summary.ts';

const at = (seconds) => ({ atNs: seconds * 1e9, label: 'message', from: 'agent' });
const made = (...verdicts) =>
  collated(
    verdicts.map(([name, verdict, more], call) => ({
      ...{ case: name, verdict, reason: 'So.', applies: true, order: 0, profile: 'clean', call: call + 1 },
      ...more,
    })),
  );

describe('a limit of 2 s from 10 s', () => {
  const callWith = (stall, endedS = 30) => ({
    sip: [at(0)],
    endedNs: endedS * 1e9,
    fates: [],
    stalls: stall ? [{ startNs: stall[0] * 1e9, endNs: stall[1] * 1e9 }] : [],
  });

  test.each([
    [11.9, undefined, 'pass'],
    [12.1, undefined, 'fail'],
    [12.1, [11.8, 12.1], 'inconclusive'],
    [15, [11.8, 12.1], 'fail'],
    [11.9, [10.2, 11.8], 'pass'],
    [11.9, [9.5, 9.99], 'inconclusive'],
  ])('met at %d s, with a stall over %j: %s', (eventS, stall, expected) => {
    const judge = (call) => inTime(call, at(10), at(eventS), 2000, 'It spoke') ?? pass('In time.');
    expect(decide(judge, callWith(stall)).verdict).toBe(expected);
  });

  // The agent's packets leave every 20 ms from 11.9 s, and take so long or are lost.
  test.each([
    ['RTP', 12.05, [60, 60, 60, 60, 60], 'inconclusive'],
    ['RTP', 12.14, [60, 60, 60, 60, 60], 'fail'],
    ['RTP', 12.02, [0, 0, 0, 0, undefined, undefined, 0], 'inconclusive'],
    ['SIP', 12.05, [60, 60, 60, 60, 60], 'fail'],
  ])('met by %s at %d s, under a profile that delays by %j: %s', (kind, eventS, delaysMs, expected) => {
    const fates = delaysMs.map((delayMs, packet) => ({
      ...{ direction: 'received', delayMs },
      atNs: (11_900 + 20 * packet + (delayMs ?? 0)) * 1e6,
    }));
    const event = { ...at(eventS), ...(kind === 'SIP' && { message: {} }) };
    const judge = (call) => inTime(call, at(10), event, 2000, 'It spoke');
    expect(decide(judge, { ...callWith(), fates }).verdict).toBe(expected);
  });

  test('never met fails only if the caller waited for it, awake', () => {
    const judge = (call) => neverCame(call, at(10), 2000, 'It never spoke.');
    const calls = [callWith(), callWith(undefined, 11), callWith([10.5, 11.5], 12.5)];
    expect(calls.map((call) => decide(judge, call).verdict)).toEqual(['fail', 'inconclusive', 'inconclusive']);
  });
});

test('a stall voids a failure for silence, and none that a message shows', () => {
  const call = { sip: [at(0)], endedNs: 30e9, stalls: [{ startNs: 11e9, endNs: 15e9 }] };
  const judges = [() => failForSilence('no reply', 'Silent.', at(10), at(20)), () => fail('Refused.', at(10), at(16))];
  expect(judges.map((judge) => decide(judge, call).verdict)).toEqual(['inconclusive', 'fail']);
});

test('a missed reply is no failure of an agent that replies in no call', () => {
  const missed = ['ptime-30', 'fail', { replies: 'missed' }];
  const [silent, talking] = ['none', 'some'].map((replies) => ['bye', 'pass', { replies }]);
  const runs = [made(missed), made(missed, silent), made(missed, silent, talking)];
  expect(runs.map(([{ verdict }]) => verdict)).toEqual(['fail', 'inconclusive', 'fail']);
});

test('a verdict that changes between repeats is pointed out, but not between profiles', () => {
  const lossy = { profile: 'loss' };
  const verdicts = made(['hold', 'pass'], ['hold', 'fail'], ['bye', 'pass'], ['bye', 'fail', lossy]);
  expect(casesHeadline(verdicts)).toMatch(/changes between repeats of hold\.$/);
});

test('a run in which nothing could be judged has not passed', () => {
  expect(casesPassed(made(['timer', 'inconclusive']))).toBe(false);
});

describe('a policy', () => {
  const run = (verdicts) => [{ ...reportOf([[]]), cases: made(...verdicts) }];
  const [passes, fails, open] = ['pass', 'fail', 'inconclusive'].map((verdict) => ['hold', verdict]);
  const moot = ['bye-lost', 'inconclusive', { applies: false }];

  test.each([
    ['', [passes, fails], undefined, 'fail'],
    ['', [open], undefined, 'inconclusive'],
    ['', [passes, moot], undefined, 'pass'],
    ['bye-lost = "pass"', [passes, moot], undefined, 'inconclusive'],
    ['bye = "pass"', [passes], undefined, 'fail'],
    ['hold = "fail"', [fails], [fails], 'pass'],
    ['hold = "fail"', [fails], [passes], 'fail'],
    ['', [['hold', 'pass', { expected: 'pass' }]], undefined, 'fail'],
  ])('%j on %j after %j: %s', (table, verdicts, before, expected) => {
    const policy = parsePolicy(`[cases]\n${table}`, 'policy');
    expect(checkRun(run(verdicts), policy, before && run(before)).verdict).toBe(expected);
  });
});
