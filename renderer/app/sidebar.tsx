import type { JSX } from 'preact';
import { SCREENS, type Screen } from '../../main/desktop/contract.ts';
import { Button } from '../components/button.tsx';
import { Icon, type IconName } from '../components/icon.tsx';
import { close, type Document, documents, keyOf, place, running, titles } from './state.ts';
import { fileName } from './words.ts';

const ENTRIES: Record<Screen, { title: string; icon: IconName }> = {
  measure: { title: 'Measure', icon: 'timer' },
  runs: { title: 'Runs', icon: 'list' },
  calibration: { title: 'Calibration', icon: 'target' },
  stimuli: { title: 'Stimuli', icon: 'wave' },
  bench: { title: 'Bench', icon: 'sliders' },
  responder: { title: 'Responder', icon: 'reply' },
};
const ICONS: Record<Document['kind'], IconName> = { analysis: 'folder', comparison: 'copy', verification: 'check' };

function plainTitle({ kind, paths }: Document): { title: string; detail?: string } {
  const names = paths.map(fileName).join(', ');
  return kind === 'comparison' ? { title: 'Comparison', detail: names } : { title: names };
}

export function Sidebar(): JSX.Element {
  const current = place.use();
  const open = documents.use();
  const active = running.use();
  const named = titles.use();
  const entry = (to: Screen | Document, icon: IconName, title: string, detail?: string): JSX.Element => (
    <button
      type="button"
      class="entry"
      title={title}
      aria-current={to === current && 'page'}
      onClick={() => place.set(to)}
    >
      <Icon name={icon} />
      <span class="grow">
        <span class="clip">{title}</span>
        {detail && <span class="clip small muted">{detail}</span>}
      </span>
    </button>
  );
  return (
    <nav class="sidebar" aria-label="Screens">
      {SCREENS.map((screen) => entry(screen, ENTRIES[screen].icon, ENTRIES[screen].title))}
      {open.length > 0 && <h2 class="small muted">Open</h2>}
      <div class="documents grow">
        {open.map((document) => {
          const { title, detail } = named[keyOf(document)] ?? plainTitle(document);
          return (
            <div class="document" key={keyOf(document)}>
              {entry(document, ICONS[document.kind], title, detail)}
              <Button kind="quiet" icon="close" label={`Close ${title}`} onClick={() => close(document)} />
            </div>
          );
        })}
      </div>
      {active && (
        <div class="active row" role="status">
          <button type="button" class="link grow clip" onClick={() => place.set(active.screen)}>
            {active.title}…
          </button>
          <Button kind="danger" icon="stop" label={`End ${active.title.toLowerCase()}`} onClick={active.stop} />
        </div>
      )}
    </nav>
  );
}
