// Electron's main process when the terminal borrows it to print: `electron THIS PAGE PDF`.
import { readFileSync, writeFileSync } from 'node:fs';
import { app } from 'electron';
import { printToPdf } from './print.ts';

const [page, pdf] = process.argv.slice(2);

async function print(): Promise<void> {
  await app.whenReady();
  writeFileSync(pdf, await printToPdf(readFileSync(page, 'utf8')));
}

// Without a listener, Electron would quit as the hidden window closes, before the file is written.
app.on('window-all-closed', () => {});
print()
  .catch((error: Error) => console.error(error.message))
  .finally(() => app.exit());
