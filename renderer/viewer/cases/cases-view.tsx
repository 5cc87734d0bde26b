import type { JSX } from 'preact';
import type { CaseVerdict } from '../../../engine/cases/schema.ts';
import { casesHeadline, casesPassed, isProof } from '../../../engine/cases/summary.ts';
import { Badge } from '../../components/badge.tsx';
import type { Column } from '../../components/data-table.tsx';
import { Panel } from '../../components/panel.tsx';
import { PlainTable } from '../../components/plain-table.tsx';
import { VerdictBadge } from './verdict-badge.tsx';

interface CasesViewProps {
  readonly verdicts: readonly CaseVerdict[];
  readonly onOpen?: (one: CaseVerdict) => void;
}

function columnsOf({ verdicts, onOpen }: CasesViewProps): Column<CaseVerdict>[] {
  const name = (one: CaseVerdict): JSX.Element | string =>
    onOpen ? (
      <button type="button" class="link" title={one.rule} onClick={() => onOpen(one)}>
        {one.case}
      </button>
    ) : (
      one.case
    );
  const verdict = (one: CaseVerdict): JSX.Element => (
    <>
      <VerdictBadge one={one} />
      {one.unsteady && (
        <Badge tone="warn" title="Another repeat gave another verdict.">
          changes
        </Badge>
      )}
    </>
  );
  const columns: (Column<CaseVerdict> | false)[] = [
    { title: 'Case', cell: name },
    isProof(verdicts) && { title: 'Behaviour', cell: ({ behaviour }) => behaviour },
    verdicts.some(({ profile }) => profile !== 'clean') && { title: 'Profile', cell: ({ profile }) => profile },
    { title: 'Verdict', cell: verdict },
    { title: 'Reason', cell: ({ reason }) => <span class="reason">{reason}</span> },
    { title: 'Standard', cell: ({ rfc }) => <span class="muted">{rfc}</span> },
    { title: 'Call', numeric: true, cell: ({ call }) => call },
  ];
  return columns.filter((column) => column !== false);
}

/** Every verdict of a run, on screen and on paper. */
export function CasesView(props: CasesViewProps): JSX.Element {
  const { verdicts } = props;
  return (
    <Panel title={isProof(verdicts) ? 'Proof of the SIP cases' : 'SIP cases'} class="verdicts long">
      <p class={`strong ${casesPassed(verdicts) ? 'good' : 'bad'}`}>{casesHeadline(verdicts)}</p>
      <PlainTable columns={columnsOf(props)} rows={verdicts} />
    </Panel>
  );
}
