import type { ComponentType, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Command, Screen } from '../../main/desktop/contract.ts';
import { Button } from '../components/button.tsx';
import { Notice } from '../components/states.tsx';
import { BenchScreen } from '../screens/bench/bench-screen.tsx';
import { CalibrationScreen } from '../screens/calibration/calibration-screen.tsx';
import { MeasureScreen } from '../screens/measure/measure-screen.tsx';
import { DocumentScreen } from '../screens/opened/document-screen.tsx';
import { applyRetention } from '../screens/runs/retention.tsx';
import { RunsScreen } from '../screens/runs/runs-screen.tsx';
import { importStimuli } from '../screens/stimuli/import.ts';
import { StimuliScreen } from '../screens/stimuli/stimuli-screen.tsx';
import { shell } from './bridge.ts';
import { Sidebar } from './sidebar.tsx';
import {
  attempt,
  documents,
  exportAction,
  keyOf,
  openPaths,
  place,
  running,
  show,
  storeChanged,
  toast,
} from './state.ts';

const VIEWS: Record<Screen, ComponentType> = {
  measure: MeasureScreen,
  runs: RunsScreen,
  calibration: CalibrationScreen,
  stimuli: StimuliScreen,
  bench: BenchScreen,
};
const TOAST_MS = 6000;

async function chooseAndVerify(): Promise<void> {
  const [path] = await shell('chooseFiles', { title: 'Verify a report' });
  if (path) show({ kind: 'verification', paths: [path.replace(/\.minisig$/i, '')] });
}

function obey(command: Command): void {
  if (command.type === 'go') place.set(command.screen);
  else if (command.type === 'open') openPaths(command.paths);
  else if (command.type === 'stop') running.get()?.stop();
  else if (command.type === 'verify') attempt(chooseAndVerify);
  else (exportAction.get() ?? (() => toast.set({ tone: 'bad', text: 'Open a run first, to export it.' })))();
}

function Toast(): JSX.Element | null {
  const shown = toast.use();
  useEffect(() => {
    const timer = shown?.tone === 'good' ? setTimeout(() => toast.set(undefined), TOAST_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  if (!shown) return null;
  const { tone, text, reveal } = shown;
  const actions = (
    <>
      {reveal && <Button onClick={() => attempt(() => shell('reveal', reveal))}>Show in folder</Button>}
      <Button kind="quiet" icon="close" label="Dismiss" onClick={() => toast.set(undefined)} />
    </>
  );
  return (
    <div class="toast">
      <Notice tone={tone} action={actions}>
        {text}
      </Notice>
    </div>
  );
}

export function App(): JSX.Element {
  const current = place.use();
  const open = documents.use();
  const [dropping, setDropping] = useState(false);
  // A screen stays alive once visited, so that its form and its running job outlast a look elsewhere.
  const visited = useRef(new Set<Screen>()).current;
  if (typeof current === 'string') visited.add(current);

  useEffect(() => {
    window.turnscope.onCommand(obey);
    // The terminal may have added runs meanwhile.
    window.addEventListener('focus', storeChanged);
    attempt(async () => openPaths(await shell('ready', undefined)));
    attempt(applyRetention);
  }, []);

  function drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDropping(event.type === 'dragover');
    if (event.type !== 'drop') return;
    const paths = [...event.dataTransfer.files].map(window.turnscope.pathOf).filter(Boolean);
    if (current === 'stimuli') attempt(() => importStimuli({ paths }));
    else openPaths(paths);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the File menu opens the same files by keyboard
    <div class="app" onDragOver={drag} onDragLeave={drag} onDrop={drag}>
      <Sidebar />
      {[...visited].map((screen) => {
        const View = VIEWS[screen];
        return (
          <main key={screen} hidden={screen !== current}>
            <View />
          </main>
        );
      })}
      {open.map((document) => (
        <main key={keyOf(document)} hidden={document !== current}>
          <DocumentScreen document={document} />
        </main>
      ))}
      {dropping && (
        <div class="drop">
          {current === 'stimuli' ? 'Drop to import as stimuli' : 'Drop runs, captures, recordings or traces'}
        </div>
      )}
      <Toast />
    </div>
  );
}
