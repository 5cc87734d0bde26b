// The method of barge-in, on calls of known sounds.
import { describe, expect, test } from 'vitest';
import { reportOf } from '../../test/support/reports.ts';
import { burst, liveCall, Side } from '../../test/support/scene.ts';
import { STANDARD_SETTINGS } from '../analysis/settings.ts';
import { seededRandom } from '../random.ts';
import { checkRun } from '../report/check/check.ts';
import { parsePolicy } from '../report/check/policy.ts';
import { answersIn } from './answers.ts';
import { cutShortUnderMs } from './control.ts';
import { schedule } from './plan.ts';
import { bargeInOf, summariseTrials } from './report.ts';

const TURN_MS = 10_000;
const ANSWER_MS = 1500;
const CUT_MS = 2500;

/** Each answer lasts `lengthMs`. The caller cuts 1 s into those that have `cut`, and `more` adds [start, length]. */
function judge(answers, channels = {}) {
  const [caller, agent] = [0, 1].map(() => new Side(answers.length * TURN_MS));
  const interjections = [];
  const questions = answers.map(({ lengthMs, cut, more }, index) => {
    const atMs = index * TURN_MS;
    agent.add(atMs + ANSWER_MS, burst(lengthMs, 100 + index));
    if (more) agent.add(atMs + ANSWER_MS + more[0], burst(more[1], 200 + index));
    if (cut) {
      caller.add(atMs + CUT_MS, burst(400, 300 + index));
      interjections.push({
        turn: index + 1,
        kind: 'interruption',
        stimulusId: 'wait',
        startSample: 8 * (atMs + CUT_MS),
      });
    }
    return [atMs + 500, caller.add(atMs + 500, burst(500, index + 1))];
  });
  const call = liveCall(caller.sent(channels.caller), agent.sent(channels.agent), questions, channels.line);
  return bargeInOf([answersIn({ ...call, script: { ...call.script, interjections } }, STANDARD_SETTINGS)]);
}

const CONTROLS = [{ lengthMs: 5000 }, { lengthMs: 5000 }];
const trialOf = (answer, channels) => judge([...CONTROLS, { cut: true, ...answer }], channels).trials[0];

describe('a stop time', () => {
  test('is exact to the sample, wherever in its frame the stop falls', () => {
    const random = seededRandom(8);
    const stopsMs = Array.from({ length: 12 }, () => Math.round(random() * 15_900) / 8);
    const cuts = stopsMs.map((stopMs) => ({ cut: true, lengthMs: 1000.125 + stopMs }));
    const { trials, results } = judge([...CONTROLS, ...cuts], { agent: { delayMs: () => 7.3 } });
    expect(trials.map(({ ingress_ms }) => ingress_ms)).toEqual(stopsMs.map((ms) => expect.closeTo(ms + 7.3, 3)));
    expect(results.interruption).toMatchObject({ n_attempted: 12, n_stopped: 12, stopped_share: 1 });
  });

  test.each([
    ['goes on for over 2 s', { lengthMs: 3100 }, { outcome: 'talked_on' }],
    ['pauses for under 1 s', { lengthMs: 1300, more: [2200, 2800] }, { outcome: 'talked_on' }],
    ['resumes after over 1 s', { lengthMs: 1300, more: [2400, 2800] }, { outcome: 'stopped', resumed_ns: 23.9e9 }],
    ['stops between two words', { lengthMs: 900.125 }, { outcome: 'stopped', ingress_ms: -100, flags: ['in_pause'] }],
    ['was long over', { lengthMs: 400 }, { discard_reason: 'not_speaking' }],
    ['never came', { lengthMs: 0 }, { discard_reason: 'no_answer' }],
  ])('of an answer that %s', (_, answer, expected) => {
    expect(trialOf(answer)).toMatchObject(expected);
  });

  test('over a WebSocket is where the queue ends, however far ahead its audio came', () => {
    const channels = { agent: { delayMs: () => -50 }, line: { untimed: true } };
    expect(trialOf({ lengthMs: 1300.125 }, channels)).toMatchObject({ ingress_ms: 300, playout_ms: 340 });
  });

  test("is discarded for this host's pacing alike whether the answer stops or not", () => {
    const caller = { delayMs: (frame) => (frame === (2 * TURN_MS + CUT_MS + 1500) / 20 ? 12 : 0) };
    for (const lengthMs of [1300, 5000])
      expect(trialOf({ lengthMs }, { caller })).toMatchObject({ discard_reason: 'tx_pacing_deviation' });
  });
});

describe('the control', () => {
  test('takes short answers that end by themselves for no stop', () => {
    const answers = [1400, 2100, 1700, 1500, 1900, 1250].map((lengthMs, at) => ({ lengthMs, cut: at > 2 }));
    expect(judge(answers).results.interruption).toMatchObject({ stopped_share: 0, n_ended_anyway: 3 });
  });

  test('is needed for a stop', () => {
    expect(judge([CONTROLS[0], { cut: true, lengthMs: 1300 }]).trials[0].discard_reason).toBe('no_control');
  });

  test('makes a stop in few runs whose answers have lengths left to chance', () => {
    const random = seededRandom(3);
    const lengths = (count) => Array.from({ length: count }, () => 1000 + 3000 * random());
    const falseStops = Array.from({ length: 2000 }, () => {
      const cut = lengths(4);
      const underMs = cutShortUnderMs(cut, lengths(6));
      return cut.some((ms) => ms < underMs);
    });
    expect(falseStops.filter(Boolean).length / 2000).toBeLessThan(0.015);
  });

  test('finds stops that are under every control, though one control is far longer', () => {
    const controlsMs = [4000, 5000, 4500, 6000, 5200, 30_000];
    expect(cutShortUnderMs([1500, 2100, 2900, 1800], controlsMs)).toBeGreaterThan(2900);
  });

  test('finds stops though a few of many controls are short, but not if as many trials are', () => {
    const mostly = (count) => Array.from({ length: count }, (_, at) => (at % 10 === 0 ? 320 : 2565));
    expect(cutShortUnderMs(Array(10).fill(1200), mostly(20))).toBeGreaterThan(1200);
    expect(cutShortUnderMs(mostly(10), mostly(20))).toBeLessThan(320);
  });

  test('opens each call, and comes once more for each two interjections', () => {
    const cuts = schedule(Array(8).fill({}), ['question'], seededRandom(1)).map(({ cut }) => cut !== undefined);
    expect([cuts.slice(0, 2), cuts.length, cuts.filter(Boolean).length]).toEqual([[false, false], 14, 8]);
  });
});

describe('a policy', () => {
  const stop = trialOf({ lengthMs: 1400.125 });
  const trialFor = (spec, turn) => {
    if (typeof spec === 'number') return { ...stop, turn, ingress_ms: spec };
    return spec === 'talked_on' ? { ...stop, outcome: spec } : { ...stop, status: 'discarded', discard_reason: spec };
  };
  const run = (specs) => [{ ...reportOf([[500]]), barge_in: summariseTrials(specs.map(trialFor), []) }];
  const verdict = (text, specs, baseline) =>
    checkRun(run(specs), parsePolicy(text, 'policy'), baseline && run(baseline)).verdict;

  test.each([
    ['stopped = 0.75\np95 = 500', [400, 400, 400, 'talked_on'], 'pass'],
    ['stopped = 0.75\np95 = 300', [400, 400, 400, 'talked_on'], 'fail'],
    ['p95 = 500', [400, 400, 400, 'talked_on'], 'fail'],
    ['stopped = 0.75', [400, 'no_answer', 'no_answer'], 'fail'],
    ['stopped = 0.75', [400, 'tx_pacing_deviation'], 'inconclusive'],
    ['p50 = 500', ['tx_pacing_deviation'], 'inconclusive'],
    ['stopped_at_most = 0.25', [400, 'talked_on', 'talked_on', 'talked_on'], 'pass'],
    ['stopped_at_most = 0.25', ['no_answer', 'talked_on'], 'fail'],
    ['stopped = 0.1', [], 'fail'],
  ])('%j on %j: %s', (limits, specs, expected) => {
    expect(verdict(`[barge-in.clean.interruption]\n${limits}`, specs)).toBe(expected);
  });

  test('holds the median to a baseline', () => {
    const around = (ms) => Array.from({ length: 12 }, (_, at) => ms + at);
    const verdicts = [440, 500].map((ms) => verdict('[regression]\nbarge-in = 50', around(ms), around(400)));
    expect(verdicts).toEqual(['pass', 'fail']);
  });
});
