// A report as a newcomer reads it.

import type { DiscardReason, TurnFlag } from '../analysis/turn.ts';
import { isStop } from '../barge-in/schema.ts';
import { bargeInCounts, bargeInFigures } from '../barge-in/summary.ts';
import { casesSummary } from '../cases/summary.ts';
import { percentile, tally } from '../statistics.ts';
import { breakdownSummary } from '../traces/document.ts';
import { NO_CODEC } from './context.ts';
import { type Block, type Fact, facts, section, table, text, title } from './document.ts';
import { type Distribution, isReported, type Report, type Results } from './schema.ts';
import { streamSummary } from './stream-summary.ts';
import {
  ANSWER_SOURCE_WORDS,
  BOUND_WORDS,
  CLOCK_WORDS,
  CLOCKS,
  type Clock,
  capitalised,
  counted,
  DISCARD_WORDS,
  FLAG_WORDS,
  figure,
  indexRanges,
  milliseconds,
  REFERENCE_POINT_WORDS,
  signed,
} from './words.ts';

const MOST_FAILURES_SHOWN = 5;

export function clockDistribution(results: Results, clock: Clock): Distribution {
  return clock === 'contiguous' ? results.continuity.contiguous : results[clock];
}

function clockLabel({ answer_source }: Results, clock: Clock): string {
  const source = clock === 'answer' ? ` (${ANSWER_SOURCE_WORDS[answer_source]})` : '';
  return capitalised(CLOCK_WORDS[clock].label) + source;
}

/** Such as `RTP endpoint, PCMU in 20 ms frames, clean network`. */
export function conditionWords({ measurement }: Report): string {
  const { reference_point, codec, frame_period_ms, played_out, sample_rate_hz, network_profile } = measurement;
  const media = played_out ? `${sample_rate_hz} Hz audio` : `${codec} in ${frame_period_ms} ms frames`;
  return [
    REFERENCE_POINT_WORDS[reference_point].label,
    codec !== NO_CODEC && media,
    network_profile && `${network_profile} profile`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function denominatorWords({
  n_attempted,
  n_reported,
  n_discarded,
}: Pick<Results, 'n_attempted' | 'n_reported' | 'n_discarded'>): string {
  return `${n_attempted} attempted = ${n_reported} reported + ${n_discarded} discarded`;
}

export function headline({ results }: Report): string {
  const { playout, answer, ingress, bound, n_reported, n_attempted } = results;
  if (n_reported === 0) return `No figure: ${n_attempted === 0 ? 'there was no turn' : 'every turn was discarded'}.`;
  const turns = n_reported === n_attempted ? counted(n_reported, 'turn') : `${n_reported} of ${n_attempted} turns`;
  const wait = `A caller waits ${milliseconds(playout.p50_ms, bound)} to hear a reply (median of ${turns}).`;
  const later = answer.p50_ms !== null && answer.p50_ms !== ingress.p50_ms;
  return later ? `${wait} The answer itself takes ${milliseconds(answer.p50_ms, bound)}.` : wait;
}

/** In someone else's audio the question's end is found too, and a faint tail leaves it in doubt. */
function questionEndWords({ measurements }: Report): string[] {
  const doubtsMs = measurements.filter(isReported).map((turn) => turn.t0_uncertainty_ms);
  const [p50, max] = [50, 100].map((rank) => percentile(doubtsMs, rank));
  return max > 0 ? [`The question's end is uncertain by ${milliseconds(p50)} (at most ${milliseconds(max)}).`] : [];
}

function clockTable(report: Report): Block[] {
  const { results, measurement } = report;
  const columns = (['min_ms', 'p50_ms', 'p95_ms', 'p99_ms', 'max_ms'] as const).filter((name) =>
    results.ingress.p99_ms === null ? name !== 'p99_ms' : name !== 'min_ms',
  );
  const head = columns.map((name) => (name === 'p50_ms' ? 'median' : name.replace('_ms', '')));
  const rows = CLOCKS.map((clock) => [
    clockLabel(results, clock),
    ...columns.map((name) => figure(clockDistribution(results, clock)[name], results.bound)),
  ]);
  const { p50, max } = results.onset_definition_uncertainty_ms;
  const heard = measurement.played_out
    ? 'The audio was already played out, so ingress and playout MRL are one figure.'
    : `On arrival is ingress MRL. As heard is playout MRL, after a ${measurement.playout_target_ms} ms buffer.`;
  const onset = `Looser or stricter onset rules move a figure by ${milliseconds(p50)} (at most ${milliseconds(max)}).`;
  return [
    ...table(["From the question's end, ms", ...head], rows),
    text([heard, onset, ...questionEndWords(report)].join('\n'), 'quiet'),
  ];
}

function groupTables({ results, results_by_turn: { first, later }, results_by_stimulus }: Report): Block[] {
  const row = (label: string, { n_reported, n_attempted, ingress, playout, answer, bound }: Results): string[] => [
    label,
    `${n_reported} of ${n_attempted}`,
    ...[ingress, playout, answer].map(({ p50_ms }) => figure(p50_ms, bound)),
  ];
  const head = ['turns', 'on arrival', 'as heard', 'answer'];
  const byTurn = [row('First (turn 1)', first), row(`Later (turn ${indexRanges(later.turn_indices)})`, later)];
  const byStimulus = results_by_stimulus.map((each) => row(each.stimulus_id, each.results));
  return [
    ...table(['Medians by turn, ms', ...head], first.n_attempted > 0 && later.n_attempted > 0 ? byTurn : []),
    ...table(['Medians by stimulus, ms', ...head], byStimulus.length > 1 && results.n_reported > 0 ? byStimulus : []),
  ];
}

function counts({ results }: Report): Block[] {
  const discards = Object.entries(results.discard_reasons).map(([reason, count]): Fact => {
    const { label, detail } = DISCARD_WORDS[reason as DiscardReason];
    return [`${count} discarded`, `${capitalised(label)}. ${detail}`, 'caution'];
  });
  const flags = Object.entries(results.advisory_flags).map(([flag, count]) => {
    const { label, detail } = FLAG_WORDS[flag as TurnFlag];
    const gap =
      flag === 'discontiguous_response'
        ? `, of up to ${milliseconds(results.continuity.gap_max_ms, 'estimate', 0)}`
        : '';
    return [`${count} flagged`, count > 0 ? `${capitalised(label)}${gap}. ${detail}` : undefined] as const;
  });
  const { n_negative, n_without_answer, turn_indices } = results;
  return facts([
    [
      'Turns',
      `${denominatorWords(results)}${turn_indices.length > 0 ? `; turn ${indexRanges(turn_indices)} of a call` : ''}`,
    ],
    ...discards,
    ...flags,
    [`${n_negative} negative`, n_negative > 0 ? 'The agent started before the caller had finished.' : undefined],
    [
      `${n_without_answer} unanswered`,
      n_without_answer > 0 ? 'Only an apology or a holding line came. The answer clock leaves these out.' : undefined,
      'caution',
    ],
  ]);
}

/** What the figures may claim, and what they rest on. */
export function standing({ results, bound_reasons, instrument: { calibration }, measurement, calls }: Report): Block[] {
  const { label, detail } = BOUND_WORDS[results.bound];
  const reasons = bound_reasons.flatMap(({ why, remedy }) => [why, remedy ?? []].flat());
  const error = (clock: 'ingress' | 'playout'): string | undefined =>
    calibration
      ? `${clock} bias ${signed(calibration[clock].bias_ms, 3)} ms, p95 error ${milliseconds(calibration[clock].p95_abs_error_ms, 'estimate', 3)}`
      : undefined;
  const roundTrips = calls.flatMap((call) => call.rtcp_round_trip_ms ?? []);
  const {
    reference_point,
    reference_point_notes,
    reference_point_uncertainty_ms: extraMs,
    codec_delay_ms,
  } = measurement;
  return facts([
    [capitalised(label), [detail, ...reasons].join(' '), results.bound === 'estimate' ? 'good' : 'caution'],
    ['Calibration', calibration ? `${error('ingress')}\n${error('playout')}\n${calibration.conditions}` : undefined],
    ['Reference', reference_point === 'rtp-endpoint' ? undefined : reference_point_notes],
    ['Uncertainty', extraMs ? `The reference point adds ± ${milliseconds(extraMs, 'estimate', 2)}.` : undefined],
    ['Codec delay', codec_delay_ms ? `${milliseconds(codec_delay_ms, 'estimate', 2)} is taken out.` : undefined],
    [
      'Round trip',
      roundTrips.length > 0
        ? `${milliseconds(percentile(roundTrips, 50))} by RTCP. It lies inside the figures.`
        : undefined,
    ],
    ['Caller', [...new Set(calls.flatMap((call) => call.caller ?? []))].slice(0, 4).join('; ')],
    [
      'Not standard',
      measurement.non_standard.length > 0
        ? `${measurement.non_standard.join(', ')} changed. These figures do not compare with standard ones.`
        : undefined,
      'caution',
    ],
  ]);
}

function warnings({ calls, host_limited, notes, results }: Report): Block[] {
  const failures = Object.entries(tally(calls.flatMap(({ failure }) => failure ?? [])));
  const hidden = failures.length - MOST_FAILURES_SHOWN;
  const remedy = results.discard_reasons.audio_glitch
    ? 'Raise --buffer, or close other work.'
    : 'Make fewer calls at once, close other work, or pool runs from several machines.';
  const limit = `The measuring host is the limit: it lost over 5% of the turns. ${remedy}`;
  return [
    ...failures
      .slice(0, MOST_FAILURES_SHOWN)
      .map(([why, count = 0]) => text(`${counted(count, 'call')}: ${why}`, 'caution')),
    ...(hidden > 0 ? [text(`The JSON report has ${counted(hidden, 'more failure')}.`)] : []),
    ...(host_limited ? [text(limit, 'caution')] : []),
    ...notes.map((note) => text(note)),
  ];
}

export function summary(report: Report): Block[] {
  if (report.cases)
    return [...casesSummary(report.cases, report.subject.sut_identifier), ...report.notes.map((note) => text(note))];
  const measured = report.results.n_reported > 0;
  const pooled =
    report.sources.length > 1 ? `, pooled from ${counted(report.sources.length, report.sources[0].kind)}` : '';
  const about = [
    title(report.subject.sut_identifier),
    text(`${counted(report.calls.length, 'call')}${pooled}, ${conditionWords(report)}`, 'quiet'),
  ];
  if (report.barge_in) {
    return [
      ...about,
      ...bargeInFigures(report.barge_in, report),
      ...section('What was counted', bargeInCounts(report.barge_in)),
      ...section('How far to trust it', report.barge_in.trials.some(isStop) ? standing(report) : []),
      ...section('Also', warnings({ ...report, host_limited: false })),
    ];
  }
  return [
    ...about,
    text(headline(report), measured ? 'strong' : 'bad'),
    ...(measured ? [...clockTable(report), ...groupTables(report)] : []),
    ...(report.breakdowns ?? []).flatMap((breakdown) => breakdownSummary(breakdown, report.results.bound)),
    ...section('What was counted', counts(report)),
    ...section("The agent's stream", streamSummary(report)),
    ...section('How far to trust it', measured ? standing(report) : []),
    ...section('Also', warnings(report)),
  ];
}
