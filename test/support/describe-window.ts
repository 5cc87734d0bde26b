import { afterAll, beforeAll, expect } from 'vitest';
import { describeWith, onPath } from './needs.ts';
import { ensureDisplay, hasElectron, NEEDS_XVFB, openWindow } from './window.ts';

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

/** Runs `body` with a window on that home, and quits after it. Any error that the page logged fails the test. */
export async function withWindow(home, args, body, env = {}) {
  const window = await openWindow(args, { TURNSCOPE_HOME: home, ...env });
  try {
    const result = await body(window);
    expect(window.errors).toEqual([]);
    return result;
  } finally {
    await window.app.close();
  }
}
