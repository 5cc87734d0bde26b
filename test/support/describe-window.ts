import { afterAll, beforeAll } from 'vitest';
import { describeWith, onPath } from './needs.ts';
import { ensureDisplay, hasElectron, NEEDS_XVFB } from './window.ts';

/** `describe` for tests that open the real window, with a display for as long as they run. */
export function describeWindow(title, body) {
  describeWith({ electron: hasElectron(), Xvfb: !NEEDS_XVFB || onPath('Xvfb') }, title, () => {
    let closeDisplay = () => undefined;
    beforeAll(async () => {
      closeDisplay = await ensureDisplay();
    });
    afterAll(() => closeDisplay());
    body();
  });
}
