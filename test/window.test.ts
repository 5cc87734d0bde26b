// The real window, from the first start to a restart. Each figure on screen is checked against the command line's.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { figure, milliseconds } from '../engine/report/words.ts';
import { expectTrue, reported, truthsOf } from './support/calls.ts';
import { hostStalled, requireUnstalled, scratch, turnscope, withResponder } from './support/cli.ts';
import { describeWindow, withWindow } from './support/describe-window.ts';
import { clickMenu, goTo } from './support/window.ts';

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

function onlyRun(home) {
  const names = readdirSync(join(home, 'runs'));
  expect(names).toHaveLength(1);
  return join(home, 'runs', names[0]);
}

async function analyzed(folder, ...flags) {
  const [report] = (await turnscope(['analyze', folder, '--json', ...flags])).json;
  requireUnstalled(report);
  return report;
}

async function expectMedians(page, { results }) {
  const medians = page.getByRole('region', { name: 'Response latency' }).locator('strong');
  const expected = [results.ingress, results.playout].map(({ p50_ms }) => milliseconds(p50_ms, results.bound));
  await expect.poll(() => medians.allTextContents(), { timeout: 30_000 }).toEqual(expected);
}

/** The form for short turns that start at once. */
async function fillQuickly(page, target, turns) {
  await page.getByRole('textbox', { name: 'Target' }).fill(target);
  await page.getByLabel('Turns in each').fill(String(turns));
  for (const section of ['Timing', 'Report']) await page.locator('summary', { hasText: section }).click();
  await page.getByLabel('Greeting wait').fill('200');
  await page.getByLabel('Patience').fill('0');
  await page.getByLabel('Calibrate first').uncheck();
}

const start = (page) => page.getByRole('form', { name: 'Set-up' }).getByRole('button', { name: 'Measure' }).click();
const liveRows = (page) => page.getByRole('grid', { name: 'Turns so far' }).locator('tr[aria-rowindex]');

describeWindow('the window', () => {
  test('measures the built-in agent at first start, shows how, and still has the run after a restart', async () => {
    const home = scratch();
    const report = await withWindow(home, [], async ({ page }) => {
      await click(page, 'Measure the built-in agent');
      await page.getByText('Calibrating this host first').waitFor();
      // After a stall the sweep goes round again, up to three times.
      const refused = page.getByText('No turn of the calibration');
      await page
        .getByText(/: call \d of 4/)
        .or(refused)
        .waitFor({ timeout: 120_000 });
      if (await refused.isVisible()) throw hostStalled();
      await page.getByRole('img', { name: "The agent's sound, live" }).waitFor();
      await page.waitForFunction(() => document.querySelector('[aria-label="Agent level"]')?.value > -50);
      await page.getByRole('tab', { name: 'Results' }).waitFor();
      const folder = onlyRun(home);
      const stored = readFileSync(join(folder, 'report.json'));
      const report = await analyzed(folder);
      expect(report.results.n_attempted).toBe(8);
      await expectMedians(page, report);

      const turn = reported(report).at(-1);
      const row = page.getByRole('grid').locator(`tr[aria-rowindex="${report.measurements.indexOf(turn) + 2}"]`);
      expect(await row.textContent()).toContain(figure(turn.figure.ingress_ms, turn.bound));
      await row.click();
      await page.getByRole('heading', { name: `Call ${turn.call}, turn ${turn.turn}` }).waitFor();
      await page.getByText(milliseconds(turn.figure.playout_ms, turn.bound, 3)).waitFor();

      // Zoomed to t1, the sample under the middle of the view is the one that the report names.
      await click(page, 't1');
      await page.getByText(/^\d+(\.\d)? ms in view$/).waitFor();
      const scope = await page.locator('.scope canvas').boundingBox();
      const onset = page.getByText(`agent sample ${turn.samples.onset.headline} is`);
      for (let step = 0; !(await onset.isVisible()); step++) {
        expect(step).toBeLessThan(200);
        await page.mouse.move(scope.x + scope.width / 2 + (step % 25) * 3, scope.y + scope.height * 0.4);
      }

      await page.getByRole('tab', { name: 'Results' }).click();
      await click(page, 'What if');
      await page.getByLabel('Playout depth').last().fill('100');
      await expectMedians(page, await analyzed(folder, '--playout', 100));
      await page.getByText('Non-standard.').waitFor();
      expect(readFileSync(join(folder, 'report.json'))).toEqual(stored);
      return report;
    });

    await withWindow(home, [], async ({ page }) => {
      await goTo(page, 'Runs');
      await page.getByRole('grid', { name: 'Runs' }).getByText('Built-in agent').dblclick();
      await expectMedians(page, report);
    });
  }, 240_000);

  test('times a SIP agent truly while the page is kept busy, and Stop keeps the turns so far', async () => {
    const home = scratch();
    const listen = ['--listen', 'sip:127.0.0.1:0', '--delay', 353, '--answer', 'short-answer', '--json'];
    await withResponder(listen, (line, responder) =>
      withWindow(home, [], async (window) => {
        const { page } = window;
        const { address } = JSON.parse(line);
        await fillQuickly(page, address, 0);
        await start(page);
        await page.getByRole('alert').getByText('Must be at least 1').waitFor();
        await page.getByLabel('Turns in each').fill('50');
        expect(await page.locator('code').textContent()).toBe(
          `turnscope measure ${address} --turns 50 --greeting-wait 200 --patience 0 --no-calibrate`,
        );
        await start(page);
        await page.getByText(/^Speaking/).waitFor();
        await page.evaluate(() => {
          for (const untilMs = performance.now() + 3000; performance.now() < untilMs;);
        });
        await liveRows(page).nth(1).waitFor();
        const firstTurn = await liveRows(page).last().textContent();
        await clickMenu(window, 'File', 'Stop');
        await page.getByRole('tab', { name: 'Results' }).waitFor();

        const report = await analyzed(onlyRun(home));
        expect(report.results.n_attempted).toBeLessThan(10);
        expectTrue(report, truthsOf(responder));
        await expectMedians(page, report);
        const [first] = report.measurements;
        expect(firstTurn).toContain(figure(first.figure?.ingress_ms, 'upper-bound'));
      }),
    );
  });

  test('says why a call failed, and why a run cannot start', async () => {
    const busy = createSocket('udp4').bind(0, '127.0.0.1');
    await once(busy, 'listening');
    busy.on('message', (request, from) => {
      const kept = String(request).match(/^(Via|From|To|Call-ID|CSeq):.*/gim);
      const reply = ['SIP/2.0 486 Busy <b>Here</b>', ...kept, 'Content-Length: 0', '', ''].join('\r\n');
      if (String(request).startsWith('INVITE')) busy.send(reply, from.port, from.address);
    });
    await withWindow(scratch(), [], async ({ page }) => {
      await fillQuickly(page, 'nonsense', 2);
      await start(page);
      await page.getByRole('alert').getByText('nonsense is not a target').waitFor();
      await page.getByRole('textbox', { name: 'Target' }).fill(`sip:agent@127.0.0.1:${busy.address().port}`);
      await start(page);
      const results = page.getByRole('tabpanel');
      await results.getByText('486 Busy <b>Here</b>').first().waitFor();
      expect(await results.getByRole('grid').getByText('call failed').count()).toBe(2);
    }).finally(() => busy.close());
  });

  test('hangs up and keeps the run when it is closed in mid-call', async () => {
    const home = scratch();
    await withWindow(home, [], async ({ page }) => {
      await fillQuickly(page, 'reference', 50);
      await start(page);
      await liveRows(page).first().waitFor();
    });
    const folder = onlyRun(home);
    const [report] = [JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'))].flat();
    expect(report.results.n_attempted).toBeGreaterThan(0);
    expect(readFileSync(join(folder, 'calls/0001.pcapng'), 'latin1')).toContain('BYE sip:');
  });

  test('answers calls as the responder, and runs a SIP case', async () => {
    const home = scratch();
    await withWindow(home, [], async ({ page }) => {
      await goTo(page, 'Responder');
      await page.getByLabel('Delay (ms)', { exact: true }).fill('353');
      await page.keyboard.press('Enter');
      const address = (await page.getByText(/^Listening at/).textContent()).split(' ').at(-1);
      const quick = ['--turns', 1, '--greeting-wait', 200, '--patience', 0, '--no-calibrate', '--json'];
      const [{ results }] = (await turnscope(['measure', address, ...quick])).json;
      const truth = page.getByRole('grid', { name: 'True latencies' }).getByRole('gridcell').nth(3);
      expect(Math.abs((await truth.textContent()) - results.ingress.p50_ms)).toBeLessThan(5);
      await click(page, 'Stop');

      await goTo(page, 'Measure');
      await page.getByRole('radio', { name: 'SIP cases' }).check();
      await page.locator('summary', { hasText: 'Cases' }).click();
      await page.getByLabel('cancel', { exact: true }).check();
      await click(page, 'Run the cases');
      await page.getByRole('tabpanel').waitFor();
      const [{ cases }] = [JSON.parse(readFileSync(join(onlyRun(home), 'report.json'), 'utf8'))].flat();
      expect(cases.map((one) => one.case)).toEqual(['cancel']);
      await page.getByRole('tabpanel').getByText(cases[0].reason).first().waitFor();
    });
  });

  test('calibrates with the residuals in view, and shows the figures that it stored', async () => {
    const home = scratch();
    await withWindow(home, [], async ({ page }) => {
      await goTo(page, 'Calibration');
      await page.getByText('This host has not been calibrated').waitFor();
      await page.evaluate(() =>
        new MutationObserver(() => {
          window.watched ||= Boolean(document.querySelector('.work:has([aria-label="Turns done"]) .residuals canvas'));
        }).observe(document.body, { childList: true, subtree: true }),
      );
      await click(page, 'Run a sweep');
      await page.getByRole('progressbar', { name: 'Turns done' }).waitFor();
      await page.getByRole('button', { name: 'Run a sweep' }).waitFor({ timeout: 120_000 });
      if (await page.getByText('No turn of the calibration').isVisible()) throw hostStalled();
      const [name] = readdirSync(join(home, 'calibrations'));
      const { verdict, ingress, conditions } = JSON.parse(readFileSync(join(home, 'calibrations', name), 'utf8'));
      await page.getByText(verdict.words).waitFor();
      await page.getByRole('img', { name: /Error by in-frame offset/ }).waitFor();
      expect(await page.evaluate('window.watched')).toBe(true);
      const row = await page.getByRole('row', { name: /^On the grid/ }).textContent();
      expect(row).toContain(figure(ingress.p95_abs_error_ms, 'estimate', 3));
      await page.getByRole('grid', { name: 'Calibrations' }).getByText(conditions).waitFor();
    });
  });
});
