import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { BOUND_WORDS, milliseconds } from '../../../engine/report/words.ts';
import type { LibraryRun, Summary } from '../../../main/library/runs.ts';
import { ask, shell } from '../../app/bridge.ts';
import { attempt, openPaths, running, show, storeChanged, toast, trashRuns } from '../../app/state.ts';
import { dateTime, runName } from '../../app/words.ts';
import { Button } from '../../components/button.tsx';
import { Field } from '../../components/field.tsx';
import { Facts } from '../../components/panel.tsx';
import { Notice } from '../../components/states.tsx';

function Figures({ measurement, results: { ingress, playout, bound } }: Summary): JSX.Element {
  return (
    <Facts
      facts={[
        [
          'Conditions',
          [measurement.codec, measurement.network_profile, BOUND_WORDS[bound].label].filter(Boolean).join(', '),
        ],
        ['Ingress p50', milliseconds(ingress.p50_ms, bound)],
        ['Playout p50', milliseconds(playout.p50_ms, bound)],
      ]}
    />
  );
}

function NotesFields({ run, id }: { run: LibraryRun; id: string }): JSX.Element {
  const [typed, setTyped] = useState({ labels: run.labels.join(', '), notes: run.notes });
  // Saved at each key, so that quitting loses nothing.
  const change = (name: keyof typeof typed) => (event: { currentTarget: { value: string } }) => {
    const next = { ...typed, [name]: event.currentTarget.value };
    const labels = [...new Set(next.labels.split(',').flatMap((label) => label.trim() || []))];
    setTyped(next);
    attempt(() => ask('saveNotes', { id, labels, notes: next.notes }));
  };
  return (
    <>
      <Field label="Labels" hint="Between commas">
        <input value={typed.labels} onInput={change('labels')} onBlur={storeChanged} />
      </Field>
      <Field label="Notes" hint="Labels and notes are kept outside the run's evidence.">
        <textarea rows={4} value={typed.notes} onInput={change('notes')} onBlur={storeChanged} />
      </Field>
    </>
  );
}

function Baseline({ folder, others }: { folder: string; others: readonly LibraryRun[] }): JSX.Element {
  const [baseline, setBaseline] = useState('');
  return (
    <Field label="Compare with a baseline">
      <span class="row with-button">
        <select value={baseline} onChange={({ currentTarget }) => setBaseline(currentTarget.value)}>
          <option value="">Choose a run…</option>
          {others.map((other) => (
            <option key={other.folder} value={other.folder}>
              {[other.head && dateTime(other.head.started_unix_ms), runName(other), ...other.labels].join(' · ')}
            </option>
          ))}
        </select>
        <Button disabled={!baseline} onClick={() => show({ kind: 'comparison', paths: [baseline, folder] })}>
          Compare
        </Button>
      </span>
    </Field>
  );
}

export function RunDetails({ run, others }: { run: LibraryRun; others: readonly LibraryRun[] }): JSX.Element {
  const { folder, head, damage, summaries } = run;
  const mayBeLive = running.use() !== undefined && summaries.length === 0;
  async function trash(): Promise<void> {
    await trashRuns([folder]);
    toast.set({ tone: 'good', text: "Moved the run to the system's trash." });
  }
  return (
    <aside class="run-details stack scroll" aria-label="Chosen run">
      <h2 class="clip">{runName(run)}</h2>
      <div class="row">
        <Button kind="primary" onClick={() => openPaths([folder])}>
          Open
        </Button>
        <span class="grow" />
        <Button icon="folder" label="Show in folder" onClick={() => attempt(() => shell('reveal', folder))} />
        <Button kind="danger" icon="trash" label="Move to trash" disabled={mayBeLive} onClick={() => attempt(trash)} />
      </div>
      {damage && <Notice tone="bad">{damage}</Notice>}
      {head && (
        <Facts
          facts={[
            ['Target', head.target],
            ['Started', dateTime(head.started_unix_ms)],
          ]}
        />
      )}
      {summaries
        .filter(({ cases }) => !cases)
        .map((summary, index) => (
          <Figures key={index} {...summary} />
        ))}
      {head && !damage && <NotesFields run={run} id={head.id} />}
      {others.length > 0 && <Baseline folder={folder} others={others} />}
    </aside>
  );
}
