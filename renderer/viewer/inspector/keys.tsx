import type { JSX, RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Dialog } from '../../components/dialog.tsx';
import { type Fact, Facts } from '../../components/panel.tsx';

/** Each command's keys, as `KeyboardEvent.key` names them, and what it does. */
const KEYS = {
  next: [['n'], 'Next turn'],
  previous: [['p'], 'Previous turn'],
  nextFlagged: [['f'], 'Next flagged turn'],
  previousFlagged: [['F'], 'Previous flagged turn'],
  play: [[' '], 'Play or stop'],
  zoomIn: [['+', '='], 'Zoom in'],
  zoomOut: [['-'], 'Zoom out'],
  earlier: [['ArrowLeft'], 'Pan left'],
  later: [['ArrowRight'], 'Pan right'],
  fitFocus: [['t'], 'Fit the turn'],
  fitCall: [['c'], 'Fit the call'],
  toStart: [['0'], 'Zoom to the sample at t0'],
  toEnd: [['1'], 'Zoom to the sample at t1'],
  cursorA: [['a'], 'Cursor A to the middle'],
  cursorB: [['b'], 'Cursor B to the middle'],
  fitCursors: [['z'], 'Fit the cursors'],
  clearCursors: [['Escape'], 'Clear the cursors'],
  level: [['l'], 'Show or hide the level'],
  timing: [['d'], 'Agent as arrived, or as played'],
  help: [['?'], 'This help'],
} as const;

export type CommandName = keyof typeof KEYS;
export type Commands = Readonly<Record<CommandName, (() => void) | undefined>>;

const KEY_NAMES: Record<string, string> = {
  ' ': 'Space',
  ArrowLeft: '←',
  ArrowRight: '→',
  Escape: 'Esc',
  F: 'Shift F',
  '-': '−',
};

export function keyName(command: CommandName): string {
  const [[key]] = KEYS[command];
  return KEY_NAMES[key] ?? key.toUpperCase();
}

/** Whether the focused control has its own use for the key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  const within = (selector: string): boolean => target instanceof Element && target.closest(selector) !== null;
  if (within('dialog, select, textarea, input:not([type="range"])')) return true;
  return key === ' ' ? within('button') : key.startsWith('Arrow') && within('input');
}

export function useKeys(commands: Commands, owner: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      // The window keeps other open runs mounted, and hidden.
      if (!owner.current?.checkVisibility()) return;
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
      const found = Object.entries(KEYS).find(([, [keys]]) => keys.some((key) => key === event.key));
      if (!found) return;
      event.preventDefault();
      commands[found[0] as CommandName]?.();
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  });
}

const POINTER: Fact[] = [
  ['Wheel', 'Zoom about the pointer. With Shift, pan.'],
  ['Drag', 'Pan, or move a cursor or a threshold.'],
  ['Click', 'Place cursor A. With Shift, B. Both snap to markers.'],
  ['Click a wait', 'Open that turn.'],
  ['Shift drag', 'Select, to measure or to listen.'],
  ['Double click', 'Zoom in there.'],
];

export function KeyHelp({ noun, onClose }: { noun: string; onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Keys and pointer" onClose={onClose}>
      <ul class="key-help">
        {Object.entries(KEYS).map(([name, [, does]]) => (
          <li key={name}>
            <span>
              <kbd>{keyName(name as CommandName)}</kbd>
            </span>
            {does.replace('turn', noun)}
          </li>
        ))}
      </ul>
      <Facts facts={POINTER} />
    </Dialog>
  );
}
