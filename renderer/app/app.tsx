import type { ComponentType, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Screen } from '../../main/desktop/contract.ts';
import { BenchScreen } from '../screens/bench/bench-screen.tsx';
import { CalibrationScreen } from '../screens/calibration/calibration-screen.tsx';
import { MeasureScreen } from '../screens/measure/measure-screen.tsx';
import { DocumentScreen } from '../screens/opened/document-screen.tsx';
import { ResponderScreen } from '../screens/responder/responder-screen.tsx';
import { applyRetention } from '../screens/runs/retention.tsx';
import { RunsScreen } from '../screens/runs/runs-screen.tsx';
import { importStimuli } from '../screens/stimuli/import.ts';
import { StimuliScreen } from '../screens/stimuli/stimuli-screen.tsx';
import { shell } from './bridge.ts';
import { obey } from './commands.ts';
import { Page } from './page.tsx';
import { Sidebar } from './sidebar.tsx';
import { attempt, documents, keyOf, openPaths, place, storeChanged } from './state.ts';
import { Toast } from './toast.tsx';

const VIEWS: Record<Screen, ComponentType> = {
  measure: MeasureScreen,
  runs: RunsScreen,
  calibration: CalibrationScreen,
  stimuli: StimuliScreen,
  bench: BenchScreen,
  responder: ResponderScreen,
};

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
          <Page key={screen} inView={screen === current}>
            <View />
          </Page>
        );
      })}
      {open.map((document) => (
        <Page key={keyOf(document)} inView={document === current}>
          <DocumentScreen document={document} />
        </Page>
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
