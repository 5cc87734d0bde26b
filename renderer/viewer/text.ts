// Words that only the viewer needs. Those that the terminal shares are in the report's words.ts.
import type { Measurement, Report } from '../../engine/report/schema.ts';
import { DISCARD_WORDS, FLAG_WORDS, REFERENCE_POINT_WORDS, type Words } from '../../engine/report/words.ts';

export function levelText(levelDbov: number): string {
  return levelDbov.toFixed(1).replace('-', '−');
}

export function turnName({ call, turn }: { call: number; turn: number }): string {
  return `Call ${call}, turn ${turn}`;
}

export const NEGATIVE_WORDS: Words = { label: 'negative', detail: 'The agent started before the caller ended.' };

/** Why a turn was discarded, and its flags. */
export function remarksOn(turn: Measurement): Words[] {
  const flags = turn.flags.map((flag) => FLAG_WORDS[flag]);
  if (turn.status === 'discarded') return [DISCARD_WORDS[turn.discard_reason], ...flags];
  return turn.figure.ingress_ms < 0 ? [NEGATIVE_WORDS, ...flags] : flags;
}

/** The file or run that each call came from, where a report pools several. */
export function sourceNames({ calls, sources }: Report): Map<number, string> {
  return new Map(sources.length > 1 ? calls.map(({ call, source }) => [call, sources[source].name]) : []);
}

const TRAITS: readonly ((report: Report) => string | undefined)[] = [
  ({ subject }) => subject.sut_identifier,
  ({ measurement }) => measurement.network_profile,
  ({ measurement }) => measurement.codec,
  ({ measurement }) => REFERENCE_POINT_WORDS[measurement.reference_point].label,
  ({ measurement }) =>
    measurement.played_out ? `${measurement.sample_rate_hz} Hz` : `${measurement.frame_period_ms} ms`,
];

/** What tells a report from the others of its run. */
export function groupName(report: Report, all: readonly Report[]): string {
  const telling = TRAITS.filter((trait) => all.some((other) => trait(other) !== trait(report)));
  return telling.flatMap((trait) => trait(report) ?? []).join(' · ') || `Report ${all.indexOf(report) + 1}`;
}
