import { randomUUID } from 'node:crypto';
import { BrowserWindow, session } from 'electron';
import { SANDBOXED } from './security.ts';

const PAGE = 'https://report.invalid/';

/** Prints a page in a hidden window, whose session can load that page and nothing else. */
export async function printToPdf(html: string): Promise<Uint8Array> {
  const isolated = session.fromPartition(randomUUID());
  isolated.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: url !== PAGE && !/^(data|blob):/.test(url) }),
  );
  isolated.protocol.handle(
    'https',
    () => new Response(html, { headers: { 'content-type': 'text/html;charset=utf-8' } }),
  );
  // Only a window that is drawn off screen can be made where there is no display.
  const window = new BrowserWindow({
    show: false,
    webPreferences: { ...SANDBOXED, session: isolated, offscreen: true },
  });
  try {
    await window.loadURL(PAGE);
    return await window.webContents.printToPDF({ preferCSSPageSize: true, printBackground: true });
  } finally {
    window.destroy();
  }
}
