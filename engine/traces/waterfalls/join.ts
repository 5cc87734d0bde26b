// Lays an agent's trace over a measured run of the same calls.
import { stampOf } from '../../analysis/timeline.ts';
import type { CallTracks } from '../../capture/track.ts';
import { InputError } from '../../errors.ts';
import { withMeasurements } from '../../report/results.ts';
import { isReported, type Measurement, type Report, type ReportedMeasurement } from '../../report/schema.ts';
import { tidy } from '../../statistics.ts';
import { msBetween, NS_PER_MS } from '../../time.ts';
import { type Breakdown, REMAINDER, type Waterfall } from '../breakdown.ts';
import type { Trace, TraceTurn } from '../schema.ts';
import { ledgerOf } from '../summary.ts';
import { answerSample } from './answer-on-audio.ts';
import { breakdownOf } from './evidence.ts';
import { matchTurns } from './match-turns.ts';
import { SAME_REPLY } from './same-reply.ts';

const PROMPTED: readonly string[] = ['responded', 'silent', 'error'];
/** An agent's stages can overlap a little, so their sum may pass the wait by this much. */
const OVERLAP_MS = 250;

interface Pairing {
  readonly pairs: Map<Measurement, TraceTurn>;
  readonly offsetMs?: number;
}

function pairUp(report: Report, trace: Trace): Pairing {
  const givenOffsetMs = trace.given_clock_offset_ms;
  const sourceOf = new Map(report.calls.map(({ call, source }) => [call, report.sources[source]]));
  const unixMs = ({ call, t0_ns = 0 }: Measurement): number =>
    (sourceOf.get(call)?.started_unix_ms ?? 0) + t0_ns / NS_PER_MS;
  const spoken = report.measurements.filter(({ t0_ns }) => t0_ns !== undefined).sort((a, b) => unixMs(a) - unixMs(b));
  const prompted = trace.turns.filter(({ outcome }) => PROMPTED.includes(outcome));
  const timed = prompted.filter(({ at_ms }) => at_ms !== null).sort((a, b) => Number(a.at_ms) - Number(b.at_ms));
  if (timed.length === 0 || spoken.length === 0) {
    if (prompted.length === spoken.length) return { pairs: new Map(spoken.map((turn, at) => [turn, prompted[at]])) };
    throw new InputError(
      `The trace has ${prompted.length} turns and the run has ${spoken.length}, and there are no times to match them by. Give a trace with timestamps.`,
    );
  }
  const { partners, offsetMs } = matchTurns(
    spoken.map(unixMs),
    timed.map(({ at_ms }) => Number(at_ms)),
    givenOffsetMs,
  );
  const pairs = partners.flatMap((index, at) => (index === undefined ? [] : [[spoken[at], timed[index]] as const]));
  // A turn or two can fit by chance.
  const needed = givenOffsetMs === undefined ? Math.floor(Math.min(spoken.length, timed.length) / 2) + 1 : 1;
  if (pairs.length < needed) {
    throw new InputError(
      `Only ${pairs.length} of the run's ${spoken.length} turns can be told in the trace. Check that it is of the same calls, and that they were made one at a time.`,
    );
  }
  return { pairs: new Map(pairs), offsetMs: tidy(offsetMs) };
}

function waterfallOf({ call, turn, figure }: ReportedMeasurement, traced: TraceTurn): Waterfall {
  const stages = Object.entries(traced.stages_ms).map(([name, ms]) => ({ name, ms }));
  const stagesMs = stages.reduce((sum, { ms }) => sum + ms, 0);
  const seenMs = Math.max(stagesMs, traced.first_output_ms ?? 0, traced.own_figure_ms ?? 0);
  if (seenMs - stagesMs > 0.01) stages.push({ name: 'rest_of_the_agent', ms: seenMs - stagesMs });
  stages.push({ name: REMAINDER, ms: figure.ingress_ms - seenMs });
  return { call, turn, total_ms: figure.ingress_ms, stages };
}

/** A turn that lacks a stage gets none, since the remainder would take that stage's time for its own. */
function waterfallsOf(pairs: Pairing['pairs']): Waterfall[] {
  const answered = [...pairs].filter(([, { outcome }]) => outcome === 'responded');
  const whole = answered.filter(([, traced]) => typeof (traced.first_output_ms ?? traced.own_figure_ms) === 'number');
  const waterfalls = (whole.length > 0 ? whole : answered).flatMap(([turn, traced]) =>
    isReported(turn) && traced.outputs?.[0]?.kind !== 'apology' ? waterfallOf(turn, traced) : [],
  );
  const impossible = waterfalls.filter(({ stages }) => stages[stages.length - 1].ms < -OVERLAP_MS);
  if (impossible.length * 2 > waterfalls.length) {
    throw new InputError(
      "The trace's stages take longer than the waits that were measured. Check that it is of the same calls.",
    );
  }
  return waterfalls;
}

async function withAnswer(
  turn: ReportedMeasurement,
  outputs: NonNullable<TraceTurn['outputs']>,
  { measurement }: Report,
  load: () => Promise<CallTracks>,
): Promise<ReportedMeasurement> {
  const variant = measurement.onset_variants.find(({ name }) => name === measurement.headline_variant);
  const onsetSample = turn.samples.onset[measurement.headline_variant];
  const levelDbov = turn.thresholds_dbov?.[measurement.headline_variant];
  if (!variant || onsetSample === null || typeof levelDbov !== 'number') return turn;
  const first = outputs.findIndex(({ kind }) => kind === 'answer');
  const set = (answer_ms: number | null, answer = onsetSample): ReportedMeasurement => {
    const flags = turn.flags.filter((flag) => flag !== 'holding_line');
    return { ...turn, flags, answer_ms, answer_source: 'trace', samples: { ...turn.samples, answer } };
  };
  if (first <= 0) return set(first === 0 ? turn.figure.ingress_ms : null);
  const { agent } = await load();
  const heard = { onsetSample, replyEndSample: turn.samples.reply_end, levelDbov, sustainMs: variant.sustain_ms };
  const sample = answerSample(agent, heard, outputs[first].after_ms - outputs[0].after_ms);
  if (sample === undefined) return set(null);
  return set(tidy(turn.figure.ingress_ms + msBetween(stampOf(agent, onsetSample), stampOf(agent, sample))), sample);
}

/** A run may keep the very trace that is given again, whose turns must not count twice. */
function notReplaced(earlier: readonly Breakdown[], { title, waterfalls }: Breakdown): Breakdown[] {
  const placeOf = ({ call, turn }: Waterfall): string => `${call} ${turn}`;
  const places = new Set(waterfalls.map(placeOf));
  return earlier.filter((each) => each.title !== title || !each.waterfalls.every((one) => places.has(placeOf(one))));
}

/** `loadCall` takes a call's number in the report. It is asked only for calls that had a holding line. */
export async function joinTrace(
  report: Report,
  trace: Trace,
  loadCall: (call: number) => Promise<CallTracks>,
): Promise<Report> {
  const { pairs, offsetMs } = pairUp(report, trace);
  const answered = new Map<Measurement, Measurement>();
  for (const [call, turns] of Map.groupBy(report.measurements.filter(isReported), (turn) => turn.call)) {
    let tracks: Promise<CallTracks> | undefined;
    const load = (): Promise<CallTracks> => {
      tracks ??= loadCall(call);
      return tracks;
    };
    for (const turn of turns) {
      const outputs = pairs.get(turn)?.outputs ?? [];
      if (outputs.length > 0) answered.set(turn, await withAnswer(turn, outputs, report, load));
    }
  }
  const matched = `${pairs.size} of ${report.measurements.length} turns were found in the trace, by their ${offsetMs === undefined ? 'order' : 'times'}.`;
  const remainder =
    'What the agent does not see is the network, buffers, leading silence, and any stage that its trace leaves out.';
  const about = {
    evidence: 'trace' as const,
    title: `By the agent's trace (${trace.title})`,
    clock_offset_ms: offsetMs,
  };
  const breakdown = breakdownOf(
    { ...about, ledger: ledgerOf([...pairs.values()]), notes: [matched, remainder] },
    waterfallsOf(pairs),
  );
  const notes = answered.size > 0 ? report.notes.filter((note) => !note.includes(SAME_REPLY)) : report.notes;
  return withMeasurements(
    { ...report, notes, breakdowns: [...notReplaced(report.breakdowns ?? [], breakdown), breakdown] },
    report.measurements.map((turn) => answered.get(turn) ?? turn),
  );
}
