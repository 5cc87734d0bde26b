// Verdicts in words, for the terminal, the window and every export.
import type { Verdict } from '../report/check/outcome.ts';
import { type Block, type Fact, facts, section, type Tone, text, title } from '../report/document.ts';
import { counted } from '../report/words.ts';
import { type CaseVerdict, GOOD } from './schema.ts';

export const VERDICT_TONES: Record<Verdict, Tone> = { pass: 'good', fail: 'bad', inconclusive: 'caution' };

/** In a proof, a fault that is caught is as it should be. */
export function isUnexpected({ verdict, expected }: CaseVerdict): boolean {
  return expected ? verdict !== expected : verdict === 'fail';
}

export function isProof(verdicts: readonly CaseVerdict[]): boolean {
  return verdicts.some(({ expected }) => expected);
}

/** A run in which nothing could be judged has not passed. */
export function casesPassed(verdicts: readonly CaseVerdict[]): boolean {
  return !verdicts.some(isUnexpected) && verdicts.some(({ verdict }) => verdict !== 'inconclusive');
}

export function verdictWord({ verdict, applies }: CaseVerdict): string {
  return applies ? verdict : 'does not apply';
}

/** The case, with whatever sets this call of it apart. */
export function caseTitle(one: CaseVerdict): string {
  const under = [one.behaviour, one.profile !== 'clean' && one.profile].filter(Boolean).join(', ');
  return under ? `${one.case} (${under})` : one.case;
}

export function verdictLine(one: CaseVerdict): string {
  const surprise = one.expected && isUnexpected(one) ? `, where ${one.expected} was expected` : '';
  return `${caseTitle(one)}: ${verdictWord(one)}${surprise}`;
}

export function countsInWords(verdicts: readonly CaseVerdict[]): string {
  return [...Map.groupBy(verdicts, verdictWord)].map(([word, { length }]) => `${length} ${word}`).join(', ');
}

/** The repeat that speaks for them all. */
export function worstOf(repeats: readonly CaseVerdict[]): CaseVerdict {
  return repeats.find(isUnexpected) ?? repeats.find(({ verdict }) => verdict !== 'pass') ?? repeats[0];
}

function whereToLook({ evidence, capture, rfc }: CaseVerdict): string {
  const packets = [...new Set(evidence.flatMap(({ packet }) => packet ?? []))];
  const place =
    packets.length > 0 ? `${capture}, ${packets.length > 1 ? 'packets' : 'packet'} ${packets.join(', ')}` : '';
  const parts = [rfc, place].filter(Boolean);
  return parts.length > 0 ? `\n${parts.join('; ')}` : '';
}

/** One case under one profile, over its repeats. */
function repeatsFact(repeats: readonly CaseVerdict[]): Fact {
  const worst = worstOf(repeats);
  const times = repeats.length > 1 ? `, ${repeats.length} times` : '';
  const lead = worst.unsteady
    ? `CHANGES between repeats (${countsInWords(repeats)})`
    : verdictWord(worst).toUpperCase() + times;
  const where = worst.verdict === 'pass' || !worst.applies ? '' : whereToLook(worst);
  return [worst.case, `${lead}: ${worst.reason}${where}`, worst.applies ? VERDICT_TONES[worst.verdict] : 'quiet'];
}

export function casesHeadline(verdicts: readonly CaseVerdict[]): string {
  if (verdicts.length === 0) return 'No case was run to its end.';
  if (isProof(verdicts)) {
    const wrong = verdicts.filter(isUnexpected).length;
    const cases = counted(new Set(verdicts.map((each) => each.case)).size, 'case');
    const faults = counted(
      new Set(verdicts.flatMap(({ behaviour }) => (behaviour === GOOD ? [] : behaviour))).size,
      'fault',
    );
    const lead =
      wrong === 0
        ? `Proven: all ${verdicts.length} verdicts are`
        : `Not proven: ${wrong} of ${verdicts.length} verdicts are not`;
    return `${lead} as expected, over ${cases} and ${faults}.`;
  }
  const unsteady = [...new Set(verdicts.flatMap((each) => (each.unsteady ? each.case : [])))];
  const changes = unsteady.length > 0 ? ` The verdict changes between repeats of ${unsteady.join(', ')}.` : '';
  return `${counted(verdicts.length, 'call')}: ${countsInWords(verdicts)}.${changes}`;
}

function proofFact(all: readonly CaseVerdict[]): Fact {
  const wrong = all.filter(isUnexpected);
  const caught = [...new Set(all.flatMap(({ behaviour }) => (behaviour === GOOD ? [] : behaviour)))];
  if (wrong.length === 0) return [all[0].case, `passes when good; fails on ${caught.join(', ')}`, 'good'];
  return [
    all[0].case,
    wrong.map((each) => `${verdictLine(each)}. ${each.reason}${whereToLook(each)}`).join('\n'),
    'bad',
  ];
}

export function casesSummary(verdicts: readonly CaseVerdict[], subject: string): Block[] {
  const byCase = (some: readonly CaseVerdict[]): CaseVerdict[][] => [
    ...Map.groupBy(some, (each) => each.case).values(),
  ];
  const groups = Map.groupBy(verdicts, ({ profile }) => `Profile ${profile}`);
  const body = isProof(verdicts)
    ? facts(byCase(verdicts).map(proofFact))
    : [...groups].flatMap(([heading, some]) => {
        const list = facts(byCase(some).map(repeatsFact));
        return groups.size > 1 || some[0].profile !== 'clean' ? section(heading, list) : list;
      });
  return [
    title(isProof(verdicts) ? 'Proof of the SIP cases' : `SIP cases: ${subject}`),
    ...body,
    text(casesHeadline(verdicts), casesPassed(verdicts) ? 'good' : 'bad'),
  ];
}
