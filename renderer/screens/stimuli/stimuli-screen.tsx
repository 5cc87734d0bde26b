import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { durationMs } from '../../../engine/time.ts';
import type { ListedStimulus } from '../../../main/jobs/stimuli-options.ts';
import { ask, shell } from '../../app/bridge.ts';
import { attempt } from '../../app/state.ts';
import { useStored } from '../../app/use-stored.ts';
import { Button } from '../../components/button.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Busy, Failure } from '../../components/states.tsx';
import { chosenStimulus, importStimuli } from './import.ts';
import { RecordDialog } from './record-dialog.tsx';
import { StimulusEditor } from './stimulus-editor.tsx';

const endMs = (stimulus: ListedStimulus): number => durationMs(stimulus.speech_end_sample, stimulus.sample_rate_hz);

const COLUMNS: readonly Column<ListedStimulus>[] = [
  { title: 'Name', width: 190, cell: ({ id }) => id, sortBy: ({ id }) => id },
  { title: 'Words', cell: ({ text }) => text },
  { title: 'Origin', width: 100, cell: ({ origin }) => origin, sortBy: ({ origin }) => origin },
  { title: 'Rate', width: 90, numeric: true, cell: ({ sample_rate_hz }) => `${sample_rate_hz / 1000} kHz` },
  {
    title: 'Speech ends',
    width: 160,
    numeric: true,
    cell: (stimulus) => `${stimulus.moved ? 'moved to ' : ''}${endMs(stimulus).toFixed(2)} ms`,
    sortBy: endMs,
  },
];

async function chooseAndImport(): Promise<void> {
  const filters = [{ name: 'Audio', extensions: ['wav', 'flac', 'mp3', 'ogg', 'opus'] }];
  const paths = await shell('chooseFiles', { title: 'Import stimuli', filters, many: true });
  if (paths.length > 0) await importStimuli({ paths });
}

export function StimuliScreen(): JSX.Element {
  const library = useStored(() => ask('listStimuli', {}));
  const chosen = chosenStimulus.use();
  const [recording, setRecording] = useState(false);
  const choose = ({ id }: ListedStimulus): void => chosenStimulus.set(id);
  const current =
    library.state === 'done' ? (library.value.find(({ id }) => id === chosen) ?? library.value[0]) : undefined;
  return (
    <>
      <header class="toolbar">
        <h1 class="grow">Stimuli</h1>
        <Button kind="quiet" icon="plus" onClick={() => attempt(chooseAndImport)}>
          Import…
        </Button>
        <Button kind="quiet" icon="record" onClick={() => setRecording(true)}>
          Record…
        </Button>
      </header>
      {library.state === 'busy' && <Busy title="Reading the stimuli" />}
      {library.state === 'failed' && <Failure title="The stimuli cannot be read" detail={library.message} />}
      {library.state === 'done' && (
        <DataTable
          label="Stimuli"
          columns={COLUMNS}
          rows={library.value}
          current={current}
          onSelect={choose}
          onOpen={choose}
        />
      )}
      {current && <StimulusEditor key={current.id} stimulus={current} />}
      {recording && <RecordDialog onClose={() => setRecording(false)} />}
    </>
  );
}
