// What the menus and the system ask of the window.
import { type Command, SCREENS } from '../../main/desktop/contract.ts';
import { ask, shell } from './bridge.ts';
import { attempt, close, documents, exportAction, openPaths, place, running, show, toast } from './state.ts';
import { fileName } from './words.ts';

async function chooseAndVerify(): Promise<void> {
  const [path] = await shell('chooseFiles', { title: 'Verify a report' });
  if (path) show({ kind: 'verification', paths: [path.replace(/\.minisig$/i, '')] });
}

async function chooseAndSign(): Promise<void> {
  const [file] = await shell('chooseFiles', { title: 'Sign a file with your key' });
  if (!file) return;
  const { signature, key_id } = await ask('signFile', { file, statement: {} });
  toast.set({ tone: 'good', text: `Signed by key ${key_id}, in ${fileName(signature)}.`, reveal: signature });
}

function step(by: number): void {
  const places = [...SCREENS, ...documents.get()];
  place.set(places[(places.indexOf(place.get()) + by + places.length) % places.length]);
}

export function obey(command: Command): void {
  const current = place.get();
  if (command.type === 'go') place.set(command.screen);
  else if (command.type === 'step') step(command.by);
  else if (command.type === 'open') openPaths(command.paths);
  else if (command.type === 'stop') running.get()?.stop();
  else if (command.type === 'sign') attempt(chooseAndSign);
  else if (command.type === 'verify') attempt(chooseAndVerify);
  else if (command.type === 'close') typeof current === 'object' && close(current);
  else (exportAction.get() ?? (() => toast.set({ tone: 'bad', text: 'Open a run first, to export it.' })))();
}
