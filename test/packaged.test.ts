// The Linux package as users get it: fuses set, outside the checkout, with nothing of Node's or the project's beside it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { milliseconds } from '../engine/report/words.ts';
import { findElectron } from '../native/electron.ts';
import { RIG_NEEDS, withRig } from './support/audio/rig.ts';
import { reported } from './support/calls.ts';
import { requireUnstalled, scratch } from './support/cli.ts';
import { describeWindow } from './support/describe-window.ts';
import { describeWith } from './support/needs.ts';
import { goTo } from './support/window.ts';

const run = promisify(execFile);

/** The fuses turn Node's inspector off, so the page is driven through Chromium's own debugging port. */
async function withPackaged(program, home, body, more = {}) {
  const env = { ...more, DISPLAY: process.env.DISPLAY, HOME: home, TURNSCOPE_HOME: home, ELECTRON_RUN_AS_NODE: '1' };
  const app = spawn(program, ['--no-sandbox', '--remote-debugging-port=0'], { cwd: home, env });
  const exited = once(app, 'exit');
  try {
    let address = '';
    for await (const line of createInterface({ input: app.stderr })) {
      address = /DevTools listening on (\S+)/.exec(line)?.[1];
      if (address) break;
    }
    app.stderr.resume();
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    page.setDefaultTimeout(60_000);
    await body(page);
  } finally {
    app.kill();
    await exited;
  }
}

describe.runIf(process.platform === 'linux')('on Linux', () => {
  describeWindow('the packaged app', () => {
    let program = '';
    beforeAll(async () => {
      const [output, runtime] = [scratch(), dirname(findElectron())];
      const version = readFileSync(join(runtime, 'version'), 'utf8').trim();
      const settings = [`electronDist=${runtime}`, `electronVersion=${version}`, `directories.output=${output}`];
      await run('npx', ['electron-builder', '--linux', 'dir', ...settings.map((setting) => `-c.${setting}`)]);
      program = join(
        output,
        readdirSync(output).find((name) => name.endsWith('unpacked')),
        'turnscope-app',
      );
    }, 180_000);

    // That it opens at all under ELECTRON_RUN_AS_NODE shows that the fuses were set.
    test('measures the built-in agent', async () => {
      const home = scratch();
      await withPackaged(program, home, async (page) => {
        await page.getByLabel('Turns in each').fill('2');
        for (const section of ['RTP', 'Report']) await page.locator('summary', { hasText: section }).click();
        // Opus and the media loop each load a binary from outside the archive.
        await page.getByLabel('Codec').selectOption('opus');
        await page.getByLabel('Calibrate first').uncheck();
        await page.getByRole('form', { name: 'Set-up' }).getByRole('button', { name: 'Measure' }).click();
        await page.getByRole('tab', { name: 'Results' }).waitFor();

        const folder = join(home, 'runs', readdirSync(join(home, 'runs'))[0]);
        const [report] = [JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'))].flat();
        requireUnstalled(report);
        expect(reported(report).length).toBeGreaterThan(0);
        expect(report.measurement.codec).toBe('opus');
        const median = milliseconds(report.results.ingress.p50_ms, report.results.bound);
        await page.locator('.median strong', { hasText: median }).first().waitFor();
      });
    });

    describeWith(RIG_NEEDS, 'with a virtual audio interface', () => {
      test('lists it, and finds the delay of its cable', () =>
        withRig(['desk'], async (rig) => {
          await rig.wire('desk:1', 'desk:1', { delaySamples: 777 });
          const calibrate = async (page) => {
            const step = page.locator('.step:visible');
            await goTo(page, 'Bench');
            await step.getByRole('row', { name: 'desk ALSA' }).waitFor();
            await page.getByRole('tab', { name: 'Calibrate the interface' }).click();
            await step.getByRole('combobox', { name: 'Interface' }).selectOption('desk');
            await step.getByLabel('Reference channel').fill('2');
            await step.getByRole('button', { name: 'Calibrate', exact: true }).click();
            expect(await step.getByRole('region', { name: 'Calibration' }).textContent()).toContain(' 777.000 samples');
          };
          await withPackaged(program, scratch(), calibrate, rig.env);
        }));
    });
  });
});
