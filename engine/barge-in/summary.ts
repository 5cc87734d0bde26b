// Stop times in words, for the terminal, the window and every export.
import { boundOf, type Conditions } from '../report/bound.ts';
import { type Block, type Fact, facts, table, text } from '../report/document.ts';
import type { Bound } from '../report/schema.ts';
import {
  capitalised,
  counted,
  DISCARD_WORDS,
  figure,
  milliseconds,
  NO_FIGURE,
  percent,
  type Words,
} from '../report/words.ts';
import { distribution, tally } from '../statistics.ts';
import {
  type BargeIn,
  type Discard,
  isReportedTrial,
  isStop,
  KINDS,
  type Outcome,
  type ReportedTrial,
  type Trial,
} from './schema.ts';

const OUTCOME_WORDS: Record<Outcome, Words> = {
  stopped: { label: 'stopped', detail: 'It fell silent within 2 s, sooner than its answers end by themselves.' },
  talked_on: { label: 'talked on', detail: 'It was still speaking after 2 s, or paused for less than 1 s.' },
  ended_anyway: {
    label: 'ended anyway',
    detail:
      'It fell silent, but where its answers may end by themselves. That is no stop. Ask for longer answers with --stimulus.',
  },
};

const TRIAL_DISCARD_WORDS: Record<Discard, Words> = {
  call_failed: DISCARD_WORDS.call_failed,
  no_answer: { label: 'no answer', detail: 'The agent gave no answer to cut into.' },
  not_speaking: { label: 'answer already over', detail: 'The answer had ended when the caller cut in.' },
  no_control: { label: 'no control', detail: 'Fewer than two answers were heard out, so no stop can be told.' },
  tx_pacing_deviation: DISCARD_WORDS.tx_pacing_deviation,
  audio_glitch: DISCARD_WORDS.audio_glitch,
};

export const TRIAL_FLAG_WORDS: Record<ReportedTrial['flags'][number], string> = {
  in_pause:
    'The stop time is negative: the caller cut in between two words, or the agent stopped within that very frame.',
  echo: "The caller's echo was set aside, and may hide the answer's last sounds.",
  background_audio: 'The line is never quiet, so the thresholds were raised above it.',
  end_frame_lost: 'The packet after the last sound was lost, so the true stop may be a frame later.',
  late_rx_stamp: "This host was slow to read the last sound's packet, so the true stop may be sooner.",
};

/** Its outcome, or why it was discarded. */
export function wordsOfTrial(trial: Trial): Words {
  return isReportedTrial(trial) ? OUTCOME_WORDS[trial.outcome] : TRIAL_DISCARD_WORDS[trial.discard_reason];
}

export function boundOfStops(conditions: Conditions, stops: readonly ReportedTrial[]): Bound {
  return boundOf(
    conditions,
    stops.some(({ flags }) => flags.includes('late_rx_stamp')),
  );
}

export function bargeInHeadline({ results, trials }: BargeIn, conditions: Conditions): string {
  const kind = KINDS.find((each) => results[each].n_attempted > 0) ?? KINDS[0];
  const { n_stopped, n_reported, n_ended_anyway, stopped_share, playout } = results[kind];
  if (stopped_share === null) return `No figure: no ${kind} could be judged.`;
  const share = `It stops for ${percent(stopped_share)} of ${kind}s (${n_stopped} of ${n_reported})`;
  const median = milliseconds(playout.p50_ms, boundOfStops(conditions, trials.filter(isStop)));
  const heard = n_stopped > 0 ? `, and a caller hears it go on for ${median} (median)` : '';
  const doubt =
    n_ended_anyway > 0 ? ` In ${n_ended_anyway} it fell silent where its answer may have ended anyway.` : '';
  return `${share}${heard}.${doubt}`;
}

export function bargeInFigures(bargeIn: BargeIn, conditions: Conditions): Block[] {
  const { results, trials } = bargeIn;
  const kinds = KINDS.filter((kind) => results[kind].n_attempted > 0);
  const stops = trials.filter(isStop);
  const bound = boundOfStops(conditions, stops);
  const shares = kinds.map((kind) => {
    const { stopped_share, n_stopped, n_reported, n_talked_on, n_ended_anyway, n_resumed } = results[kind];
    const share = stopped_share === null ? NO_FIGURE : `${percent(stopped_share)} of ${n_reported}`;
    return [
      capitalised(kind),
      share,
      `${n_talked_on}`,
      `${n_ended_anyway}`,
      n_stopped > 0 ? `${n_resumed} of ${n_stopped}` : NO_FIGURE,
    ];
  });
  const times = kinds
    .filter((kind) => results[kind].n_stopped > 0)
    .flatMap((kind) =>
      (
        [
          ['ingress', 'on arrival'],
          ['playout', 'as heard'],
        ] as const
      ).map(([clock, words]) => {
        const { p50_ms, p95_ms, max_ms } = results[kind][clock];
        return [`${capitalised(kind)}, ${words}`, ...[p50_ms, p95_ms, max_ms].map((ms) => figure(ms, bound))];
      }),
    );
  const { p50_ms, max_ms } = distribution(stops.map(({ uncertainty_ms }) => uncertainty_ms));
  const doubt = `Looser or stricter levels move a stop by ${milliseconds(p50_ms)} (at most ${milliseconds(max_ms)}).`;
  return [
    text(bargeInHeadline(bargeIn, conditions), trials.some(isReportedTrial) ? 'strong' : 'bad'),
    ...table(['The caller cuts in with', 'stopped', 'talked on', 'ended anyway', 'resumed'], shares),
    ...table(['Stop time, ms', 'median', 'p95', 'max'], times),
    ...(stops.length > 0 ? [text(doubt, 'quiet')] : []),
  ];
}

export function bargeInCounts({ trials, control_lengths_ms: controlsMs }: BargeIn): Block[] {
  const reported = trials.filter(isReportedTrial);
  const discards = Object.entries(tally(trials.flatMap((each) => (isReportedTrial(each) ? [] : each.discard_reason))));
  const flags = Object.entries(tally(reported.flatMap((each) => each.flags)));
  const anyway = reported.filter(({ outcome }) => outcome === 'ended_anyway').length;
  const { min_ms, max_ms } = distribution(controlsMs);
  const range = [...new Set([min_ms, max_ms].map((ms) => figure(ms, 'estimate', 0)))].join(' to ');
  const lengths = min_ms === null ? '' : `, of ${range} ms`;
  return facts([
    [
      'Interjections',
      `${trials.length} attempted = ${reported.length} reported + ${trials.length - reported.length} discarded`,
    ],
    ...discards.map(([reason, count]): Fact => {
      const { label, detail } = TRIAL_DISCARD_WORDS[reason as Discard];
      return [`${count} discarded`, `${capitalised(label)}. ${detail}`, 'caution'];
    }),
    [`${anyway} ended anyway`, anyway > 0 ? OUTCOME_WORDS.ended_anyway.detail : undefined, 'caution'],
    ...flags.map(
      ([flag, count]): Fact => [`${count} flagged`, TRIAL_FLAG_WORDS[flag as keyof typeof TRIAL_FLAG_WORDS]],
    ),
    ['Control', `${counted(controlsMs.length, 'answer')} heard out${lengths}`],
  ]);
}
