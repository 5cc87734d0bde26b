import type { JSX } from 'preact';
import { isReportedTrial, isStop, type Trial } from '../../../engine/barge-in/schema.ts';
import { boundOfStops, wordsOfTrial } from '../../../engine/barge-in/summary.ts';
import type { Report } from '../../../engine/report/schema.ts';
import { figure } from '../../../engine/report/words.ts';
import type { Column } from '../../components/data-table.tsx';

function outcome(trial: Trial): JSX.Element {
  const { label, detail } = wordsOfTrial(trial);
  return (
    <span class={isReportedTrial(trial) ? '' : 'bad'} title={detail}>
      {isReportedTrial(trial) ? label : `discarded: ${label}`}
    </span>
  );
}

export function stopTime(report: Report, trial: Trial, clock: 'ingress' | 'playout'): string | undefined {
  return isStop(trial) ? figure(trial[`${clock}_ms`], boundOfStops(report, [trial])) : undefined;
}

export function trialColumns(report: Report): Column<Trial>[] {
  const time = (title: string, clock: 'ingress' | 'playout'): Column<Trial> => ({
    title,
    numeric: true,
    cell: (trial) => stopTime(report, trial, clock),
    sortBy: (trial) => (isStop(trial) ? trial[`${clock}_ms`] : undefined),
  });
  return [
    { title: 'Call', width: 56, numeric: true, cell: ({ call }) => call },
    { title: 'Turn', width: 56, numeric: true, cell: ({ turn }) => turn },
    { title: 'Cut in with', cell: ({ kind }) => kind, sortBy: ({ kind }) => kind },
    { title: 'Outcome', cell: outcome, sortBy: (trial) => wordsOfTrial(trial).label },
    {
      title: 'Into the answer, ms',
      numeric: true,
      cell: (trial) => isReportedTrial(trial) && figure(trial.into_answer_ms, 'estimate', 0),
    },
    time('Stop on arrival, ms', 'ingress'),
    time('Stop as heard, ms', 'playout'),
    { title: 'Resumed', cell: (trial) => isStop(trial) && (trial.resumed_ns === null ? 'no' : 'yes') },
  ];
}
