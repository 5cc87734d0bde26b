import type { JSX } from 'preact';
import type { CaseVerdict } from '../../../engine/cases/schema.ts';
import { isUnexpected, verdictWord } from '../../../engine/cases/summary.ts';
import { Badge, type Tone } from '../../components/badge.tsx';

function toneOf(one: CaseVerdict): Tone {
  if (!one.applies) return 'muted';
  if (isUnexpected(one)) return 'bad';
  return one.verdict === 'inconclusive' ? 'warn' : 'good';
}

export function VerdictBadge({ one }: { one: CaseVerdict }): JSX.Element {
  return <Badge tone={toneOf(one)}>{verdictWord(one)}</Badge>;
}
