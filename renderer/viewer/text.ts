// Words that only the viewer needs. Those that the terminal shares are in the report's words.ts.
import type { Measurement, Report } from '../../engine/report/schema.ts';
import { DISCARD_WORDS, FLAG_WORDS, type Words } from '../../engine/report/words.ts';

export function levelText(levelDbov: number): string {
  return levelDbov.toFixed(1).replace('-', '−');
}

export function turnName({ call, turn }: { call: number; turn: number }): string {
  return `Call ${call}, turn ${turn}`;
}

/** Why a turn was discarded, and its flags. */
export function remarksOn(turn: Measurement): Words[] {
  const flags = turn.flags.map((flag) => FLAG_WORDS[flag]);
  return turn.status === 'discarded' ? [DISCARD_WORDS[turn.discard_reason], ...flags] : flags;
}

const TRAITS: readonly ((report: Report) => string | undefined)[] = [
  ({ subject }) => subject.sut_identifier,
  ({ measurement }) => measurement.network_profile,
  ({ measurement }) => measurement.codec,
];

/** What tells a report from the others of its run. */
export function groupName(report: Report, all: readonly Report[]): string {
  const telling = TRAITS.filter((trait) => all.some((other) => trait(other) !== trait(report)));
  return telling.flatMap((trait) => trait(report) ?? []).join(' · ') || `Report ${all.indexOf(report) + 1}`;
}
