import { byVariant } from '../../../engine/analysis/settings.ts';
import { stampOf } from '../../../engine/analysis/timeline.ts';
import type { CallTracks } from '../../../engine/capture/track.ts';
import { type BoundaryName, boundariesOf } from '../../../engine/report/page/boundaries.ts';
import { isReported, type Measurement, type Report, type ReportedMeasurement } from '../../../engine/report/schema.ts';
import { milliseconds } from '../../../engine/report/words.ts';
import { NS_PER_MS, NS_PER_S } from '../../../engine/time.ts';
import { type Span, spanning } from '../waveform/span.ts';
import { VARIANT_COLOURS } from './draw-level.ts';
import type { Bracket, Marker, Marks } from './scene.ts';

/** How much of a long question or reply the first view of a turn takes in. */
const CONTEXT_NS = 4 * NS_PER_S;
/** Under any sample period. */
const SAME_INSTANT_NS = 1000;

export function unpromptedLabel({ turn, flags }: Measurement): string {
  return turn === 1 && !flags.includes('barge_in') ? 'greeting ends' : 'earlier audio ends';
}

function markersOf(turn: Measurement, { measurement }: Report): Marker[] {
  const at = boundariesOf(turn);
  const onset = {
    agent: isReported(turn) ? (turn.samples.onset[measurement.headline_variant] ?? undefined) : undefined,
  };
  const looks: [BoundaryName, Omit<Marker, 'atNs'>][] = [
    ['t0', { label: 't0', colour: 'text', major: true, sample: { caller: turn.samples.speech_end } }],
    ['t1', { label: 't1', colour: 'ingress', major: true, sample: onset }],
    ['playout', { label: 'playout', colour: 'playout', sample: onset }],
    ['answer', { label: 'answer', colour: 'series-4' }],
    ['contiguous', { label: 'contiguous', colour: 'series-4' }],
    ['unprompted', { label: unpromptedLabel(turn), colour: 'muted' }],
    ...measurement.onset_variants
      .filter(({ name }) => name !== measurement.headline_variant)
      .map(({ name }): (typeof looks)[number] => [name, { label: name, colour: VARIANT_COLOURS[name] }]),
  ];
  const repeatsT1 = (name: BoundaryName): boolean =>
    ['playout', 'answer', 'contiguous'].includes(name) && Math.abs(Number(at[name]) - Number(at.t1)) < SAME_INSTANT_NS;
  return looks.flatMap(([name, look]) =>
    at[name] === undefined || repeatsT1(name) ? [] : { ...look, atNs: at[name] },
  );
}

function bracketsOf(turn: ReportedMeasurement, { measurement }: Report): Bracket[] {
  const at = boundariesOf(turn);
  const takenOutMs = (turn.t1_ns - turn.t0_ns) / NS_PER_MS - turn.figure.ingress_ms;
  const cause = measurement.declaration ? 'declared offset' : 'codec delay';
  const note = Math.abs(takenOutMs) > 0.005 ? `, after ${milliseconds(takenOutMs, 'estimate', 2)} of ${cause}` : '';
  const bracket = (clock: 'ingress' | 'playout', toNs = turn.t1_ns): Bracket => ({
    fromNs: turn.t0_ns,
    toNs,
    text: `${clock} ${milliseconds(turn.figure[`${clock}_ms`], turn.bound)}${note}`,
    colour: clock,
  });
  return [bracket('ingress'), ...(measurement.played_out ? [] : [bracket('playout', at.playout)])];
}

function focusOf(turn: Measurement, { caller, agent }: CallTracks): Span | undefined {
  const { question_start, search_end } = turn.samples;
  const startNs = question_start === undefined ? undefined : stampOf(caller, question_start);
  const t0Ns = turn.t0_ns ?? startNs;
  if (t0Ns === undefined) return undefined;
  const instantsNs = [t0Ns - NS_PER_S, t0Ns + NS_PER_S, Math.max(startNs ?? t0Ns, t0Ns - CONTEXT_NS)];
  if (!isReported(turn))
    return spanning([...instantsNs, search_end === undefined ? t0Ns + CONTEXT_NS : stampOf(agent, search_end)], 0.04);
  const { t1 = t0Ns, answer = t1, contiguous = t1 } = boundariesOf(turn);
  const replyEndNs = Math.min(stampOf(agent, turn.samples.reply_end), t1 + CONTEXT_NS);
  return spanning([...instantsNs, t1, replyEndNs, Math.max(answer, contiguous) + NS_PER_S / 2], 0.04);
}

export function turnMarks(turn: Measurement, report: Report, tracks: CallTracks): Marks {
  const thresholds = turn.thresholds_dbov;
  return {
    focus: focusOf(turn, tracks),
    markers: markersOf(turn, report),
    brackets: isReported(turn) ? bracketsOf(turn, report) : [],
    levels: thresholds && {
      floorDbov: turn.noise_floor_dbov ?? undefined,
      thresholdsDbov: byVariant((name) => Number(thresholds[name])),
    },
  };
}
