import { DOMParser } from '@xmldom/xmldom';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { foreignReport, reportsOf } from '../../../test/support/reports.ts';
import { failedRuns } from '../../../test/support/simulation.ts';
import { anyReportSchema } from '../foreign.ts';
import { checkRun } from './check.ts';
import { parsePolicy } from './policy.ts';
import { checkJunit } from './summary.ts';

const times = (count, spec) => Array(count).fill(spec);
const UNCALIBRATED = { context: { calibrations: [] } };
const REGRESSION = '[regression]\nlatency = 50';
const check = (run, policy, baseline) => checkRun(run, parsePolicy(policy, 'policy.toml'), baseline);
const limitOn = ({ limits }, key) => limits.find((limit) => limit.key === key);

describe('a limit on a clock', () => {
  const atAgent = { context: { point: { reference_point: 'host-capture', captured_at: 'agent' } } };

  // The error bar of these runs is 3.04 ms.
  test.each([
    ['under it', times(20, 700), {}, 'pass'],
    ['over by less than the error bar', times(20, 803), {}, 'pass'],
    ['over by more', times(20, 803.1), {}, 'fail'],
    ['an upper bound under it', times(20, 700), UNCALIBRATED, 'pass'],
    ['an upper bound over it', times(20, 900), UNCALIBRATED, 'inconclusive'],
    ['a lower bound under it', times(20, 700), atAgent, 'inconclusive'],
    ['a lower bound over it', times(20, 900), atAgent, 'fail'],
    ['over only by onsets that were lost', times(20, { ms: 810, flags: ['onset_frame_lost'] }), {}, 'inconclusive'],
    ['silence, even with no calibration', times(20, 'onset_not_found'), UNCALIBRATED, 'fail'],
    ['calls that failed', times(20, 'call_failed'), {}, 'fail'],
    ['a host that lost a tenth', [...times(18, 700), ...times(2, 'tx_pacing_deviation')], {}, 'inconclusive'],
    ['a host that lost them all', times(20, 'tx_pacing_deviation'), {}, 'inconclusive'],
    ['too slow whatever the host lost', [...times(18, 900), ...times(2, 'tx_pacing_deviation')], {}, 'fail'],
    ['fast by talking over the caller', [...times(18, 700), -50, -80], {}, 'fail'],
  ])('%s', (_, turns, variation, verdict) => {
    expect(check(reportsOf([turns], variation), '[latency.clean]\np50 = 800').verdict).toBe(verdict);
  });

  test('a quick holding line does not keep the limit on the answer', () => {
    const run = reportsOf([times(20, { ms: 300, answerMs: 4000 })]);
    const result = check(run, '[latency.clean]\np50 = 800\nanswer_p50 = 2000');
    expect(['p50', 'answer_p50'].map((key) => limitOn(result, key).verdict)).toEqual(['pass', 'fail']);
  });

  test('fails where the run has no data for it', () => {
    expect(check(reportsOf([[500]]), '[latency.lte]\np50 = 800').verdict).toBe('fail');
    expect(check([anyReportSchema.parse(foreignReport())], '[latency.clean]\np50 = 800').verdict).toBe('fail');
  });
});

describe('leaving slow turns unanswered', () => {
  test('never turns a failure into anything else, even where any share of silence is allowed', async () => {
    const policy = `[latency.clean]\np50 = 900\np95 = 1900\nunanswered = 1\n${REGRESSION}`;
    const baseline = reportsOf([Array.from({ length: 20 }, (_, turn) => 500 + 10 * turn)]);
    const waits = fc.array(fc.noBias(fc.integer({ min: 300, max: 2000 })), { minLength: 12, maxLength: 20 });
    await fc.assert(
      fc.property(waits, fc.noBias(fc.integer({ min: 300, max: 2000 })), (waitsMs, cutMs) => {
        const evasive = waitsMs.map((ms) => (ms > cutMs ? 'onset_not_found' : ms));
        const [honest, hiding] = [waitsMs, evasive].map((turns) => check(reportsOf([turns]), policy, baseline));
        for (const { key, verdict } of honest.limits)
          if (verdict === 'fail') expect(limitOn(hiding, key).verdict, key).toBe('fail');
      }),
      { numRuns: 40 },
    );
  });

  test('fails a policy that says nothing of it', () => {
    const run = reportsOf([[...times(46, 500), ...times(4, 'onset_not_found')]]);
    const result = check(run, REGRESSION, reportsOf([times(50, 500)]));
    expect([result.verdict, limitOn(result, 'unanswered').measured]).toEqual(['fail', '4 of 50']);
  });
});

describe('a regression', () => {
  test('of an unchanged agent fails under 1 run in 200, and of one 150 ms slower at least 95%', () => {
    expect(failedRuns({ runs: 200, calls: 10, slowerMs: 0, seed: 1 })).toBe(0);
    expect(failedRuns({ runs: 200, calls: 10, slowerMs: 150, seed: 2 })).toBeGreaterThanOrEqual(190);
  });

  test('does not take the turns of one slow call for independent evidence', () => {
    const [before, after] = [times(5, 500), [500, 500, 700, 700, 700]];
    const run = (callsMs) => reportsOf(callsMs.map((ms) => times(20, ms)));
    expect(check(run(after), REGRESSION, run(before)).verdict).toBe('pass');
  });

  test.each([
    ['no baseline', undefined, /--baseline/],
    ['too few turns', reportsOf([times(9, 500)]), /at least 10 turns/],
    ['another codec', reportsOf([times(20, 500)], { record: () => ({ codec: 'OPUS' }) }), /OPUS against PCMU/],
    ['another profile', reportsOf([times(20, 500)], { record: () => ({ profile: 'lte' }) }), /no turns with this/],
    ['a silent baseline', reportsOf([times(20, 'onset_not_found')]), /unanswered/],
  ])('fails with %s, and says so', (_, baseline, reason) => {
    const { limits } = check(reportsOf([times(20, 500)]), REGRESSION, baseline);
    expect(limits.find(({ verdict }) => verdict === 'fail').reason).toMatch(reason);
  });

  test('is not hidden by an offset that only the new run declares', () => {
    const declaration = { offset_ms: 200, uncertainty_ms: 1, evidence: 'a loop' };
    const declared = reportsOf([times(20, 700)], {
      context: { point: { reference_point: 'rtp-endpoint', declaration } },
    });
    expect(check(declared, REGRESSION, reportsOf([times(20, 700)])).verdict).toBe('inconclusive');
    expect(check(declared, REGRESSION, declared).verdict).toBe('pass');
  });

  test('stays open where only the slower run is an upper bound', () => {
    const slower = reportsOf([times(20, 700)], UNCALIBRATED);
    expect(check(slower, REGRESSION, reportsOf([times(20, 500)])).verdict).toBe('inconclusive');
    expect(check(slower, REGRESSION, reportsOf([times(20, 500)], UNCALIBRATED)).verdict).toBe('fail');
  });
});

test.each([
  ['', /sets no limit/],
  ['[latency.clean]\np59 = 1', /unknown key p59/],
  ['[latancy.clean]\np50 = 1', /unknown key latancy/],
  ['[latency]\np50 = 1', /must be a table/],
  ['[latency.clean]\np50 = "800 ms"', /without quotes or a unit/],
  ['[latency.clean]\np50 = nan', /number of milliseconds/],
  ['[latency.clean]\nunanswered = 5', /0\.05 for 5%/],
  ['[latency.clean]\np50 = 1,5', /line 2/],
  ['[regression]', /needs a tolerance/],
])('the policy %j is refused', (text, message) => {
  expect(() => parsePolicy(text, 'policy.toml')).toThrow(message);
});

test('JUnit XML is well formed whatever the agent is called, and an open limit is no pass', () => {
  const name = '"><testcase/>&amp; ]]>';
  const context = { calibrations: [], subject: { sut_identifier: `${name}\0` } };
  const result = check(reportsOf([[900, 900, -5]], { context }), '[latency.clean]\np50 = 800');
  const onError = (_, message) => expect.fail(message);
  const xml = new DOMParser({ onError }).parseFromString(checkJunit(result), 'text/xml');
  const count = (tag) => xml.getElementsByTagName(tag).length;
  expect(xml.getElementsByTagName('testsuite')[0].getAttribute('name')).toBe(`${name} `);
  expect(['testcase', 'failure', 'error'].map(count)).toEqual([3, 1, 1]);
});
