// A comparison in words.
import { LEAST_TURNS } from './change.ts';
import type { Difference } from './comparability.ts';
import type { ClockChange, Comparison, Side } from './compare.ts';
import { type Block, facts, section, table, text, title } from './document.ts';
import { denominatorWords } from './summary.ts';
import { BOUND_WORDS, CLOCK_WORDS, capitalised, figure, signed } from './words.ts';

const CHANGE_WORDS: Record<ClockChange['verdict'], string> = {
  faster: 'B is faster',
  slower: 'B is slower',
  'no-clear-change': 'no clear change',
  untested: 'no interval',
};

export function intervalWords(interval: ClockChange['interval_ms']): string {
  return interval ? `${signed(interval[0])} to ${signed(interval[1])}` : '–';
}

function named(found: readonly Difference[]): Block[] {
  return facts(found.map(({ what, a, b }) => [capitalised(what), `A: ${a}\nB: ${b}`]));
}

function caveats({ a, b, changes, differences }: Comparison): string[] {
  const pairs = Math.max(0, ...changes.map(({ n_pairs }) => n_pairs));
  return [
    pairs > 0
      ? `The change is the median over ${pairs} pairs of turns with the same stimulus.`
      : 'The change is that of the median. Turns are not paired by stimulus.',
    changes.some(({ verdict }) => verdict === 'untested') &&
      `An interval needs ${LEAST_TURNS} turns a side, each listed in its report.`,
    a.n_unanswered + b.n_unanswered > 0 &&
      (changes.some(({ a_ms, b_ms }) => a_ms.length > 0 && b_ms.length > 0)
        ? 'A turn without a reply counts as infinitely slow.'
        : 'These medians leave out the turns without a reply.'),
    [a, b].some(({ bound }) => bound.endsWith('-bound')) &&
      (a.bound === b.bound
        ? 'A change between bounds holds only if what is unknown in them is the same on both sides.'
        : 'What is unknown in a bound on one side could be the whole of the change.'),
    differences.some(({ what }) => what === 'answer clock') &&
      !changes.some(({ clock }) => clock === 'answer') &&
      'The answer clock is left out: one is inferred, and the other comes from a trace.',
  ].flatMap((line) => line || []);
}

function changeBlocks(comparison: Comparison): Block[] {
  const { a, b, changes } = comparison;
  if (changes.length === 0) return [text('One side has no figure, so there is no change to give.', 'caution')];
  const label = ({ clock }: ClockChange): string => capitalised(CLOCK_WORDS[clock].label);
  const rows = changes.map((each) => [
    label(each),
    figure(each.a_p50_ms, a.bound),
    figure(each.b_p50_ms, b.bound),
    signed(each.change_ms),
    intervalWords(each.interval_ms),
  ]);
  const tones = { faster: 'good', slower: 'bad', 'no-clear-change': undefined, untested: undefined } as const;
  return [
    ...table(['Medians, ms', 'A', 'B', 'change', '95% interval'], rows),
    ...facts(
      changes.map((each) => [
        label(each),
        each.interval_ms ? CHANGE_WORDS[each.verdict] : undefined,
        tones[each.verdict],
      ]),
    ),
    text(caveats(comparison).join('\n'), 'quiet'),
  ];
}

export function comparisonSummary(comparison: Comparison): Block[] {
  const { a, b, comparable, differences, profile } = comparison;
  const side = (each: Side): string => `${each.name} (${BOUND_WORDS[each.bound].label})\n${denominatorWords(each)}`;
  const [blocking, others] = [true, false].map((wanted) =>
    differences.filter(({ forbids }) => (forbids === 'ranking') === wanted),
  );
  return [
    title(`Comparison, ${profile} profile`),
    comparable
      ? text('A and B describe the same event, so they can be ranked.', 'good')
      : text('A and B do not describe the same event, so they are not ranked.', 'bad'),
    ...named(blocking),
    ...facts([
      ['A', side(a)],
      ['B', side(b)],
    ]),
    ...(comparable ? changeBlocks(comparison) : []),
    ...section('Other differences', named(others)),
  ];
}
