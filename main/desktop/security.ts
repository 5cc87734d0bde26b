import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { app, protocol, session, type WebFrameMain, type WebPreferences } from 'electron';
import { packageFile } from '../../native/package-files.ts';
import { APP_ORIGIN } from './contract.ts';

export const SANDBOXED: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webviewTag: false,
  spellcheck: false,
  // Meters and waveforms keep up with a run while the window is covered.
  backgroundThrottling: false,
};

const POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; base-uri 'none'";
const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

const isOurs = (url: string | undefined): boolean => url?.startsWith(`${APP_ORIGIN}/`) ?? false;

export function isOurPage(frame: WebFrameMain | null): boolean {
  return frame?.parent === null && isOurs(frame.url);
}

async function serve({ url }: Request): Promise<Response> {
  // The path stays percent-encoded and has no dot segments, so it cannot leave the folder.
  const { pathname } = new URL(url);
  const type = TYPES[extname(pathname)];
  const body = type && (await readFile(packageFile('dist/desktop/renderer', pathname), 'utf8').catch(() => undefined));
  if (!body) return new Response(null, { status: 404 });
  return new Response(body, {
    headers: { 'content-type': `${type};charset=utf-8`, 'content-security-policy': POLICY },
  });
}

/** Must run before the app is ready. */
export function lockDown(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
  app.once('ready', () => {
    const { defaultSession } = session;
    protocol.handle('app', serve);
    defaultSession.setSpellCheckerLanguages([]);
    defaultSession.webRequest.onBeforeRequest(
      { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] },
      (_, answer) => answer({ cancel: true }),
    );
    // The microphone, for recording a stimulus, is the only permission that the window can have.
    defaultSession.setPermissionRequestHandler((_contents, permission, answer, details) => {
      const onlyAudio = 'mediaTypes' in details && details.mediaTypes?.join() === 'audio';
      answer(permission === 'media' && onlyAudio && isOurs(details.requestingUrl));
    });
    defaultSession.setPermissionCheckHandler(
      (_contents, permission, _origin, { mediaType }) => permission === 'media' && mediaType === 'audio',
    );
  });
}
