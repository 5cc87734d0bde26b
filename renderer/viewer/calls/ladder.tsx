import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Signal } from '../../../engine/capture/track.ts';
import { figure } from '../../../engine/report/words.ts';
import { NS_PER_MS } from '../../../engine/time.ts';
import { Button } from '../../components/button.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Busy, Failure } from '../../components/states.tsx';
import type { RunSource } from '../source.ts';
import { useTracks } from '../use-tracks.ts';
import { clockText } from '../waveform/span.ts';

interface Rung extends Signal {
  readonly afterMs: number | undefined;
  /** The same text has gone the same way before. */
  readonly repeated: boolean;
}

function rungsOf(signals: readonly Signal[]): Rung[] {
  const seen = new Set<string>();
  return signals
    .toSorted((a, b) => a.atNs - b.atNs)
    .map((signal, index, all) => {
      const key = signal.from + signal.text;
      const repeated = signal.text.includes('\nCSeq') && seen.has(key);
      seen.add(key);
      return { ...signal, repeated, afterMs: index > 0 ? (signal.atNs - all[index - 1].atNs) / NS_PER_MS : undefined };
    });
}

/** A challenge for a password is a normal step. */
const isRefusal = ({ label }: Signal): boolean => /^(?!40[17])[4-6]\d\d /.test(label);

const COLUMNS: Column<Rung>[] = [
  { title: 'Time', width: 92, numeric: true, cell: ({ atNs }) => clockText(atNs, 3) },
  {
    title: '+ ms',
    hint: 'Since the message before.',
    width: 76,
    numeric: true,
    cell: ({ afterMs }) => <span class="muted">{afterMs === undefined ? '' : figure(afterMs)}</span>,
  },
  {
    title: 'Caller and agent',
    head: (
      <span class="lifelines">
        <span>Caller</span>
        <span>Agent</span>
      </span>
    ),
    cell: (rung) => (
      <span class={`rung from-${rung.from} ${isRefusal(rung) ? 'bad' : ''}`}>
        <span class="unseen">From the {rung.from}: </span>
        <span class="clip">
          {rung.label}
          {rung.repeated && <span class="muted"> (repeated)</span>}
        </span>
      </span>
    ),
  },
];

interface LadderProps {
  readonly source: RunSource;
  readonly call: number;
  readonly showAt: (atNs: number) => void;
}

/** A call's messages as arrows between its two sides, beside the text of one. */
export function Ladder({ source, call, showAt }: LadderProps): JSX.Element | null {
  const tracks = useTracks(source, call);
  const signals = tracks.state === 'done' ? tracks.value.signals : undefined;
  const rungs = useMemo(() => rungsOf(signals ?? []), [signals]);
  const [chosen, setChosen] = useState<Rung>();
  if (tracks.state === 'busy') return <Busy title={`Opening call ${call}…`} />;
  if (tracks.state === 'failed') return <Failure title={`Call ${call} cannot be opened`} detail={tracks.message} />;
  if (rungs.length === 0) return <p class="muted">This call holds no signalling.</p>;
  const rung = chosen ?? rungs.find(isRefusal) ?? rungs[0];
  return (
    <div class="table-frame ladder">
      <DataTable
        label="Messages"
        columns={COLUMNS}
        rows={rungs}
        current={rung}
        onSelect={setChosen}
        onOpen={setChosen}
      />
      <section class="stack grow" aria-label="Message">
        <header class="row">
          <h2 class="grow clip">{rung.label}</h2>
          <Button kind="quiet" icon="wave" onClick={() => showAt(rung.atNs)}>
            Show in time
          </Button>
        </header>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <pre tabIndex={0}>{rung.text}</pre>
      </section>
    </div>
  );
}
