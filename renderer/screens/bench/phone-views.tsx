import type { JSX } from 'preact';
import type { BenchRecord, Repeat } from '../../../calibration/bench/record.ts';
import {
  benchSummary,
  intervalText,
  pointsSummary,
  REPEAT_DISCARD_WORDS,
  settingsSummary,
} from '../../../calibration/bench/summary.ts';
import { milliseconds } from '../../../engine/report/words.ts';
import type { BenchEvent, BenchResult, PointRun } from '../../../main/jobs/bench-options.ts';
import { show } from '../../app/state.ts';
import { Badge } from '../../components/badge.tsx';
import { Blocks } from '../../components/blocks.tsx';
import { Button } from '../../components/button.tsx';
import type { Column } from '../../components/data-table.tsx';
import { Panel } from '../../components/panel.tsx';
import { PlainTable } from '../../components/plain-table.tsx';
import { Notice } from '../../components/states.tsx';

function Repeats({ repeats, bound }: Pick<BenchRecord, 'repeats' | 'bound'>): JSX.Element {
  const columns: Column<Repeat>[] = [
    { title: 'Repeat', cell: ({ repeat }) => repeat },
    { title: 'Send', numeric: true, cell: (one) => one.status === 'reported' && intervalText(one.send) },
    { title: 'Receive', numeric: true, cell: (one) => one.status === 'reported' && intervalText(one.receive) },
    {
      title: 'Send + receive',
      numeric: true,
      cell: (one) =>
        one.status === 'reported' ? (
          milliseconds(one.total_ms, bound)
        ) : (
          <Badge tone="bad">{REPEAT_DISCARD_WORDS[one.discard_reason]}</Badge>
        ),
    },
  ];
  return (
    <Panel title="Repeats">
      <PlainTable columns={columns} rows={repeats} />
    </Panel>
  );
}

function phaseAfter(event: BenchEvent | undefined): string {
  switch (event?.type) {
    case 'waiting':
      return 'Waiting for the phone';
    case 'registered':
      return `Registered: ${event.phone}`;
    case 'connected':
    case 'repeat':
      return 'Timing markers through the phone';
    case 'conversation':
      return 'Holding a conversation through the phone';
    default:
      return 'Checking the interface';
  }
}

export function PhoneProgress({ events }: { events: readonly BenchEvent[] }): JSX.Element {
  const repeats = events.filter((event) => event.type === 'repeat');
  const settings = events.find((event) => event.type === 'waiting');
  const connected = events.some(({ type }) => type === 'connected');
  const phase = phaseAfter(events.findLast(({ type }) => !connected || type !== 'registered'));
  return (
    <>
      <Notice action={<progress aria-label={phase} />}>{phase}</Notice>
      {settings && !connected && (
        <Panel title="Settings">
          <Blocks blocks={settingsSummary(settings)} />
          <p class="small muted">{events.find((event) => event.type === 'remark')?.text}</p>
        </Panel>
      )}
      {repeats.length > 0 && <Repeats repeats={repeats} bound={repeats[0].bound} />}
    </>
  );
}

function OpenRun({ run, children }: { run: PointRun | undefined; children: string }): JSX.Element {
  return (
    <Button icon="folder" disabled={!run} onClick={() => run && show({ kind: 'analysis', paths: [run.folder] })}>
      {children}
    </Button>
  );
}

export function PhoneResult({ result: { record, audio, rtp, fault } }: { result: BenchResult }): JSX.Element {
  return (
    <>
      {fault && <Notice tone="warn">{fault}</Notice>}
      <div class="panels">
        <Panel title="The phone's delay">
          <Blocks blocks={benchSummary(record)} />
        </Panel>
        {(audio || rtp) && (
          <Panel title="One conversation at two points">
            <Blocks blocks={pointsSummary(audio?.report, rtp?.report)} />
            <div class="row actions">
              <OpenRun run={rtp}>Open the RTP point</OpenRun>
              <OpenRun run={audio}>Open the audio point</OpenRun>
            </div>
          </Panel>
        )}
      </div>
      <Repeats {...record} />
    </>
  );
}
