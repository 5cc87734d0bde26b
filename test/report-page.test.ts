// The exported HTML report, in a Chromium with no network.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CODECS } from '../engine/audio/codecs.ts';
import { findChromium } from '../main/jobs/reports/print-pdf.ts';
import { packageFile } from '../native/package-files.ts';
import { blankPage, launchBrowser, showReport } from './support/browser.ts';
import { scratch, turnscope } from './support/cli.ts';
import { conversation } from './support/conversation.ts';
import { describeWith } from './support/needs.ts';
import { captureBytes } from './support/pcap.ts';
import { packetsOf, rtpOf } from './support/wire-call.ts';

const MARKUP = `</script><img src=x onerror=alert(1)><!--"'&amp;`;
/** In the third answer. */
const LOST_FROM_MS = 28_500;
const EVENTUALLY = { timeout: 30_000 };

describeWith({ chromium: findChromium() !== undefined }, 'the HTML report', () => {
  const folder = scratch();
  const [capture, html, json, mute] = ['call.pcap', 'report.html', 'report.json', 'mute.html'].map((name) =>
    join(folder, name),
  );
  let [browser, report, answered] = [];

  beforeAll(async () => {
    const talk = await conversation(36_000, 8000);
    answered = await rtpOf(talk.agent, { ssrc: 2 });
    const arrived = answered.filter(({ atMs }) => atMs < LOST_FROM_MS || atMs >= LOST_FROM_MS + 400);
    const caller = { host: '192.0.2.1', port: 10_000, packets: await rtpOf(talk.caller, { ssrc: 1 }) };
    const agent = { host: '192.0.2.2', port: 20_000, packets: arrived, sdp: [`a=tool:${MARKUP}`] };
    writeFileSync(capture, captureBytes(packetsOf({ caller, agent })));
    await turnscope(['export', capture, '-o', html, '-o', json, '--name', MARKUP, '--notes', MARKUP]);
    await turnscope(['export', capture, '-o', mute, '--no-audio']);
    report = JSON.parse(readFileSync(json, 'utf8'));
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  /** Any error or request of the page's fails the test. */
  const reading = (file, body) => async () => {
    const { page, errors } = await blankPage(browser, { reducedMotion: 'reduce' });
    await showReport(page, file);
    await body(page);
    expect(errors).toEqual([]);
    await page.close();
  };
  const expectText = (locator) => expect.poll(() => locator.textContent(), EVENTUALLY);
  const rowsOf = (page, name) => page.getByRole('grid', { name }).locator('tr[aria-rowindex]');
  const tab = (page, name) => page.getByRole('tab', { name }).click();
  const expectTurn = (page, turn) => expectText(page.locator('.details h2')).toBe(`Call 1, turn ${turn}`);

  async function inspect(page, turn) {
    await rowsOf(page, 'Turns')
      .nth(turn - 1)
      .click();
    await page.locator('.scope canvas:focus').waitFor();
    await expectTurn(page, turn);
  }

  /** A point on the lanes, by its share of the time axis and its distance from their top. */
  async function pointAt(page, share, downPx) {
    const [lanes, axis] = await Promise.all(
      ['.scope', '.overview-strip'].map((name) => page.locator(name).boundingBox()),
    );
    return [axis.x + share * axis.width, lanes.y + downPx];
  }

  test('calls none of the built-ins that Node has and the oldest supported browsers lack', () => {
    const script = readFileSync(packageFile('dist', 'report-page.js'), 'utf8');
    expect(script.match(/\.getOrInsert|RegExp\.escape|Promise\.try|Iterator\.\w+|Temporal\./g)).toBeNull();
  });

  test(
    "shows the JSON's figures, and sorts its turns",
    reading(html, async (page) => {
      const { results, measurements } = report;
      const bound = (ms) => `≤ ${ms.toFixed(1)}`;
      const plain = (texts) => texts.map((text) => text.replaceAll(/\s/g, ' '));
      expect(results).toMatchObject({ n_reported: 3, bound: 'upper-bound' });
      expect(plain(await page.locator('.median strong').allTextContents())).toEqual(
        [results.ingress, results.playout].map(({ p50_ms }) => `${bound(p50_ms)} ms`),
      );
      const distribution = page.getByRole('row', { name: /^Playout/ }).locator('td');
      expect(plain(await distribution.allTextContents())).toEqual([
        '3',
        ...['min', 'p50', 'mean', 'p95', 'max'].map((name) => bound(results.playout[`${name}_ms`])),
      ]);

      const column = async () => plain(await rowsOf(page, 'Turns').locator('td:nth-child(3)').allTextContents());
      const ingressMs = measurements.map(({ figure }) => figure.ingress_ms);
      expect(await column()).toEqual(ingressMs.map(bound));
      await page.getByRole('button', { name: 'Ingress, ms' }).click({ clickCount: 2 });
      await expect.poll(column, EVENTUALLY).toEqual(ingressMs.toSorted((a, b) => b - a).map(bound));
    }),
  );

  test(
    'zooms to the very sample of an onset, and its cursors measure the figure again',
    reading(html, async (page) => {
      const { samples, figure } = report.measurements[1];
      const onset = samples.onset.headline;
      const value = (await CODECS.pcmu.load()).decoder().decode(answered[Math.floor(onset / 160)].payload)[onset % 160];
      await inspect(page, 2);
      for (const key of '0a1b') await page.keyboard.press(key);
      await expectText(page.locator('.in-view')).toMatch(/^10.0\sms in view/);
      await expectText(page.getByLabel('Cursors')).toContain(`B − A = ${figure.ingress_ms.toFixed(3)}`);
      await page.mouse.move(...(await pointAt(page, 0.5, 280)));
      await expectText(page.locator('.readout')).toContain(`agent sample ${onset} is ${value},`);
    }),
  );

  test(
    'goes to turns by key, by a point on a chart and by their waits',
    reading(html, async (page) => {
      const chart = page.getByRole('img', { name: 'Latency by turn' });
      const { width, height } = await chart.boundingBox();
      await chart.click({ position: { x: width * 0.57, y: height * 0.3 } });
      await page.locator('.scope canvas:focus').waitFor();
      await expectTurn(page, 2);
      await page.keyboard.press('p');
      await expectTurn(page, 1);
      await page.keyboard.press('f');
      await expectTurn(page, 3);
      await page.getByText('Packets lost').waitFor();

      await page.keyboard.press('c');
      await expectText(page.locator('.in-view')).toMatch(/^37/);
      const { t0_ns, t1_ns } = report.measurements[1];
      await page.mouse.click(...(await pointAt(page, 0.5 + ((t0_ns + t1_ns) / 2 - 18.15e9) / 37.4e9, 190)));
      await expectTurn(page, 2);
    }),
  );

  test(
    'plays a turn, with a playhead that moves',
    reading(html, async (page) => {
      const playhead = () => page.locator('.overview-playhead').evaluate(({ style }) => Number.parseFloat(style.left));
      await inspect(page, 1);
      await page.keyboard.press('Space');
      const first = await playhead();
      await expect.poll(playhead, EVENTUALLY).toBeGreaterThan(first);
      await page.keyboard.press('n');
      await page.locator('.overview-playhead').waitFor({ state: 'detached' });
    }),
  );

  test(
    'draws the SIP ladder, and keeps markup as text there, in its title and on paper',
    reading(html, async (page) => {
      await tab(page, 'Calls');
      const rungs = rowsOf(page, 'Messages').locator('.rung');
      await rungs.nth(1).click();
      expect(await rungs.allTextContents()).toEqual([
        'From the caller: INVITE',
        'From the agent: 200 OK',
        'From the caller: ACK',
        'From the caller: BYE',
      ]);
      await expectText(page.locator('.ladder pre')).toContain(`a=tool:${MARKUP}`);
      await tab(page, 'Method');
      await expectText(page.getByRole('region', { name: 'This report' })).toContain(MARKUP);
      await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
      expect(await page.locator('h1').allTextContents()).toEqual([MARKUP, MARKUP]);
      expect(await page.locator('.paper').textContent()).toContain(report.captures[0].sha256);
      expect(await page.locator('img').count()).toBe(0);
    }),
  );

  test(
    'without audio, has its markers and nothing to play',
    reading(mute, async (page) => {
      await inspect(page, 1);
      await page.getByText('The audio was left out').waitFor();
      expect(await page.getByRole('button', { name: 'Play', exact: true }).isDisabled()).toBe(true);
      expect(await page.locator('.scope canvas').getAttribute('aria-label')).toContain(
        report.measurements[0].figure.ingress_ms.toFixed(1),
      );
    }),
  );
});
