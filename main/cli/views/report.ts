import type { TurnOutcome } from '../../../engine/analysis/turn.ts';
import type { Report } from '../../../engine/report/schema.ts';
import { summary } from '../../../engine/report/summary.ts';
import { DISCARD_WORDS, FLAG_WORDS, milliseconds } from '../../../engine/report/words.ts';
import { traceSummary } from '../../../engine/traces/document.ts';
import type { Trace } from '../../../engine/traces/schema.ts';
import { terminalText } from './document.ts';

export function reportView(report: Report): string {
  return terminalText(summary(report));
}

export function traceView(trace: Trace): string {
  return terminalText(traceSummary(trace));
}

/** A turn as it lands, on one line. It has no colour, so that `remark` can print it. */
export function turnLine(outcome: TurnOutcome, upperBound: boolean): string {
  const place = `  call ${String(outcome.call).padEnd(3)} turn ${String(outcome.turn).padEnd(2)}`;
  if (outcome.status === 'discarded') return `${place}   discarded: ${DISCARD_WORDS[outcome.reason].label}`;
  const bound = upperBound || outcome.upperBound ? 'upper-bound' : 'estimate';
  const [arrived, heard] = [outcome.figure.ingressMs, outcome.figure.playoutMs].map((ms) => milliseconds(ms, bound));
  const remarks = outcome.flags.map((flag) => {
    if (flag === 'holding_line') return `answer ${milliseconds(outcome.answerMs, bound, 0)}`;
    return flag === 'discontiguous_response'
      ? `${Math.round(outcome.continuityGapMs)} ms pause`
      : FLAG_WORDS[flag].label;
  });
  return `${place} ${arrived.padStart(11)}, heard ${heard.padStart(11)}  ${remarks.join(', ')}`.trimEnd();
}
