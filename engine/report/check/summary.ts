// A check for people, and for a CI server's test view.

import { type Block, facts, section, type Tone, table, text, title } from '../document.ts';
import { denominatorWords } from '../summary.ts';
import { counted } from '../words.ts';
import type { CheckResult, LimitOutcome, Verdict } from './outcome.ts';

const VERDICT_WORDS: Record<Verdict, string> = { pass: 'pass', fail: 'FAIL', inconclusive: 'cannot tell' };
const VERDICT_TONES: Record<Verdict, Tone> = { pass: 'good', fail: 'bad', inconclusive: 'caution' };

function checkHeadline({ verdict, limits }: CheckResult): string {
  const those = `${limits.filter((each) => each.verdict === verdict).length} of ${counted(limits.length, 'limit')}`;
  return {
    pass: `Passed: ${those} held.`,
    fail: `Failed: ${those} did not hold.`,
    inconclusive: `Cannot tell: ${those} stayed open.`,
  }[verdict];
}

export function checkSummary(result: CheckResult): Block[] {
  const tables = [...Map.groupBy(result.limits, (each) => each.table)].flatMap(([name, limits]) =>
    section(`[${name}]`, [
      ...table(
        ['limit on', 'measured', 'allowed', 'verdict'],
        limits.map(({ key, measured, limit, verdict }) => [key, measured, limit, VERDICT_WORDS[verdict]]),
      ),
      ...facts(
        limits.map(({ key, reason, verdict }) => [
          key,
          reason,
          verdict === 'pass' ? undefined : VERDICT_TONES[verdict],
        ]),
      ),
    ]),
  );
  return [
    title(result.subject ? `Check of ${result.subject}` : 'Check'),
    ...facts(result.turns.map((turns) => [turns.profile, denominatorWords(turns)])),
    ...tables,
    text(checkHeadline(result), VERDICT_TONES[result.verdict]),
  ];
}

/** XML has no way to write most control characters, so they are replaced. */
function attribute(value: string): string {
  return `"${value.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ').replace(/["&'<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`;
}

/** A limit that stayed open is an error, since a skipped test would look like a pass. */
export function checkJunit({ limits, subject }: CheckResult): string {
  const count = (verdict: Verdict): number => limits.filter((each) => each.verdict === verdict).length;
  const testCase = ({ table, key, measured, limit, verdict, reason = '' }: LimitOutcome): string => {
    const message = attribute(`Measured ${measured}, allowed ${limit}. ${reason}`.trim());
    const inside = { pass: '', fail: `<failure message=${message}/>`, inconclusive: `<error message=${message}/>` }[
      verdict
    ];
    return `    <testcase classname=${attribute(table)} name=${attribute(key)}>${inside}</testcase>`;
  };
  const totals = `tests="${limits.length}" failures="${count('fail')}" errors="${count('inconclusive')}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="turnscope" ${totals}>`,
    `  <testsuite name=${attribute(subject || 'turnscope')} ${totals}>`,
    ...limits.map(testCase),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
