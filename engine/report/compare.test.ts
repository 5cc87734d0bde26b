import { describe, expect, test } from 'vitest';
import { foreignReport, reportOf, reportsOf } from '../../test/support/reports.ts';
import { compareReports, compareRuns } from './compare.ts';
import { anyReportSchema } from './foreign.ts';
import { parseReports } from './json.ts';

/** Each stimulus has a wait of its own, far apart from the next. */
const turns = (count, slowerMs = 0, set = 'q') =>
  Array.from({ length: count }, (_, at) => ({ ms: 400 + 70 * at + slowerMs + (at % 3), stimulus: `${set}${at}` }));
const blocking = ({ differences }) =>
  differences.filter(({ forbids }) => forbids === 'ranking').map(({ what }) => what);
const foreign = (changes) => parseReports(anyReportSchema, JSON.stringify(foreignReport(changes)), 'theirs.json')[0];

describe('two runs', () => {
  test('of other events are not ranked, and each difference is named', () => {
    const device = reportOf([turns(12)], {
      context: { point: { reference_point: 'endpoint-audio' } },
      record: () => ({ codec: 'L16', played_out: true }),
      settings: { headline_variant: 'strict', continuity_gap_threshold_ms: 200 },
    });
    const comparison = compareReports(reportOf([turns(12)]), device);
    expect(comparison).toMatchObject({ comparable: false, changes: [] });
    expect(blocking(comparison)).toEqual([
      'reference point',
      'codec',
      'playout depth',
      'onset rule',
      'continuity_gap_threshold_ms',
    ]);
  });

  test('in which one sound has two speech ends are not ranked', () => {
    const moved = reportOf([[500]]);
    moved.subject.stimuli[0].speech_end_sample -= 400;
    expect(blocking(compareReports(reportOf([[500]]), moved))).toEqual(['speech end of hours']);
  });

  test('are paired by stimulus, in any order, which shows a change that the spread would hide', () => {
    const [paired] = compareReports(reportOf([turns(12)]), reportOf([turns(12, 30).reverse()])).changes;
    expect(paired).toMatchObject({ clock: 'ingress', change_ms: 30, n_pairs: 12, verdict: 'slower' });
    expect(paired.interval_ms).toEqual([29.92, 30.08]);
    const [unpaired] = compareReports(reportOf([turns(12)]), reportOf([turns(12, 30, 'other')])).changes;
    expect(unpaired).toMatchObject({ change_ms: 30, n_pairs: 0, verdict: 'no-clear-change' });
  });

  test('of different sizes keep unanswered turns among the pairs', () => {
    const evasive = Array.from({ length: 24 }, (_, at) => (at % 3 === 0 ? 400 : 'onset_not_found'));
    const comparison = compareReports(reportOf([Array(12).fill(500)]), reportOf([evasive]));
    expect(comparison.b).toMatchObject({ n_attempted: 24, n_reported: 8, n_unanswered: 16 });
    expect(comparison.changes[0]).toMatchObject({ n_pairs: 12, change_ms: Number.POSITIVE_INFINITY });
  });

  test('are not ranked on a difference that a bound on one side could explain', () => {
    const bound = (ms) => reportOf([turns(12, ms)], { context: { calibrations: [] } });
    const exact = reportOf([turns(12)]);
    const verdict = (a, b) => compareReports(a, b).changes[0].verdict;
    expect([verdict(exact, bound(90)), verdict(bound(90), exact)]).toEqual(['no-clear-change', 'no-clear-change']);
    expect([verdict(exact, bound(-90)), verdict(bound(0), bound(90))]).toEqual(['faster', 'slower']);
  });

  test('with few turns give no interval', () => {
    const [change] = compareReports(reportOf([turns(9)]), reportOf([turns(9, 300)])).changes;
    expect(change).toMatchObject({ change_ms: 300, interval_ms: null, verdict: 'untested' });
  });

  test('with several profiles are compared profile by profile', () => {
    const run = (profiles, waitsMs) =>
      reportsOf(
        waitsMs.map((ms) => [ms]),
        { record: (call) => ({ profile: profiles[call - 1] }) },
      );
    const comparisons = compareRuns(run(['clean', 'lte'], [500, 600]), run(['lte', 'clean'], [650, 510]));
    expect(comparisons.map(({ profile, changes }) => [profile, changes[0].change_ms])).toEqual([
      ['lte', 50],
      ['clean', 10],
    ]);
  });
});

describe("another tool's report", () => {
  test('with only what the draft requires is compared by its medians', () => {
    const { comparable, a, changes } = compareReports(foreign(), reportOf([Array(12).fill(600)]));
    expect([comparable, a.n_attempted, a.n_unanswered, a.bound]).toEqual([true, 40, 1, 'estimate']);
    expect(changes.map(({ clock, change_ms, verdict }) => [clock, change_ms, verdict])).toEqual([
      ['ingress', -100, 'untested'],
      ['playout', -100, 'untested'],
      ['contiguous', -100, 'untested'],
    ]);
  });

  test('that lists its turns gets an interval, under its own name for the onset rule', () => {
    const onset_variants = [{ name: 'usual', margin_db: 10, absolute_dbov: -50, sustain_ms: 20 }];
    const measurements = Array(39).fill({ ingress_ms: { usual: 700 } });
    const theirs = { ...foreignReport({ measurement: { onset_variants, headline_variant: 'usual' } }), measurements };
    const [change] = compareReports(anyReportSchema.parse(theirs), reportOf([Array(12).fill(600)])).changes;
    expect(change).toMatchObject({ change_ms: -100, verdict: 'faster' });
  });

  test('without a calibration is an upper bound, whatever it says', () => {
    const theirs = foreign({ results: { bound: 'estimate' } });
    theirs.instrument.calibration = null;
    expect(compareReports(theirs, foreign()).a.bound).toBe('upper-bound');
  });

  test.each([
    [{ results: { n_attempted: 39 } }, /n_attempted must be/],
    [{ results: { discard_reasons: {} } }, /must sum to n_discarded/],
    [{ results: { ingress: { p50_ms: '700' } } }, /results\.ingress\.p50_ms/],
    [{ measurement: { playout_target_ms: undefined } }, /measurement\.playout_target_ms/],
  ])('that breaks the draft is refused: %j', (changes, message) => {
    expect(() => foreign(changes)).toThrow(message);
  });
});
