// The viewer at size, in the real window and in Chromium. Times in a page include rasterising, which here is done in software.
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { seededRandom } from '../engine/random.ts';
import { htmlPage } from '../engine/report/page/html-page.ts';
import { withMeasurements } from '../engine/report/results.ts';
import type { Report } from '../engine/report/schema.ts';
import { percentile } from '../engine/statistics.ts';
import { homePath } from '../native/home.ts';
import { blankPage, launchBrowser, showReport } from '../test/support/browser.ts';
import { conversation } from '../test/support/conversation.ts';
import { captureHeader, captureRecords } from '../test/support/pcap.ts';
import { answerDialogs, dress, ensureDisplay, type OpenWindow, openWindow } from '../test/support/window.ts';
import { mediaOf, type Rtp, rtpOf, signallingOf, type WireCall } from '../test/support/wire-call.ts';
import { turnscope } from './cli.ts';
import { report } from './row.ts';

/** Ten turns. */
const PIECE_MS = 120_000;
const JITTER_MS = 4;
const FRAME_MS = 1000 / 60;

const talk = await conversation(PIECE_MS, 8000);
const [asked, answered] = [await rtpOf(talk.caller, { ssrc: 1 }), await rtpOf(talk.agent, { ssrc: 2 })];

/** Calls one after the other, each of which says the same piece again and again. */
function writeCapture(name: string, calls: number, pieces: number): string {
  const [path, random] = [homePath(name), seededRandom(4)];
  const repeat = (packets: Rtp[], piece: number, jitterMs: number): Rtp[] =>
    packets.map((packet) => ({
      ...packet,
      atMs: packet.atMs + piece * PIECE_MS + jitterMs * random(),
      sequence: (packet.sequence + piece * packets.length) % 2 ** 16,
      timestamp: packet.timestamp + piece * talk.caller.samples.length,
    }));
  writeFileSync(path, captureHeader());
  for (let call = 0; call < calls; call++) {
    for (let piece = 0; piece < pieces; piece++) {
      const wire: WireCall = {
        callId: `call-${call}`,
        atMs: 1000 + call * (pieces * PIECE_MS + 1000),
        caller: { host: '192.0.2.1', port: 10_000 + 2 * call, packets: repeat(asked, piece, 0.05) },
        agent: { host: '192.0.2.2', port: 20_000 + 2 * call, packets: repeat(answered, piece, JITTER_MS) },
      };
      const signals = signallingOf(wire).filter((_, index) => piece === (index < 3 ? 0 : pieces - 1));
      appendFileSync(path, captureRecords([...signals, ...mediaOf(wire)]));
    }
  }
  return path;
}

async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

const painted = (page: Page): Promise<unknown> =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
const shown = async (page: Page, selector: string): Promise<unknown> => {
  await page.waitForFunction((wanted) => document.querySelector(wanted)?.checkVisibility(), selector);
  return painted(page);
};
const ms = (value: number): string => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

/** From the whole call to single samples and back, about a point in speech. Each figure is one zoom's median. */
async function zoomFramesMs(page: Page): Promise<number[]> {
  const sweeps = await page.evaluate(async () => {
    const canvas = document.querySelector('.scope canvas') as HTMLCanvasElement;
    const { left, top, width } = canvas.getBoundingClientRect();
    const sweeps: number[][] = [];
    for (let sweep = 0; sweep < 5; sweep++) {
      const framesMs: number[] = [];
      for (const deltaY of [...Array(43).fill(-110), ...Array(43).fill(110)]) {
        await new Promise(requestAnimationFrame);
        const startMs = performance.now();
        canvas.dispatchEvent(
          new WheelEvent('wheel', { deltaY, clientX: left + width * (0.4 + sweep / 31), clientY: top + 200 }),
        );
        for (let turn = 0; turn < 3; turn++) await null;
        // Reading a pixel back forces what was drawn to be rasterised.
        canvas.getContext('2d')?.getImageData(0, 0, 1, 1);
        framesMs.push(performance.now() - startMs);
      }
      sweeps.push(framesMs);
    }
    return sweeps;
  });
  return sweeps[0].map(
    (_, step) =>
      percentile(
        sweeps.map((sweep) => sweep[step]),
        50,
      ) as number,
  );
}

async function openInWindow(window: OpenWindow, path: string): Promise<void> {
  await answerDialogs(window, path);
  await window.app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      ?.items.flatMap(({ submenu }) => submenu?.items ?? [])
      .find(({ label }) => label.startsWith('Open Capture'))
      ?.click(),
  );
  await shown(window.page, 'main:not([hidden]) .median');
}

async function hourLongCall(window: OpenWindow): Promise<void> {
  const { page } = window;
  const path = writeCapture('hour.pcap', 1, 30);
  const analysedMs = await timeMs(() => openInWindow(window, path));
  const openedMs = await timeMs(async () => {
    await page.evaluate(() => document.querySelector<HTMLElement>('main:not([hidden]) .median button')?.click());
    await shown(page, '.scope canvas');
  });
  report({
    measure: 'A one-hour call opens in the inspector',
    goal: 'within 1 s',
    figure: ms(openedMs),
    baseline: `before that, reading and judging its ${Math.round(statSync(path).size / 1e6)} MB capture: ${ms(analysedMs)}`,
    met: openedMs <= 1000,
  });
  await page.keyboard.press('c');
  await page.waitForTimeout(300);
  const framesMs = await zoomFramesMs(page);
  report({
    measure: 'Drawing that call at 1920×1080, from the whole hour to single samples',
    goal: 'under 8 ms a frame at any zoom',
    figure: `${ms(Math.max(...framesMs))} at the slowest zoom, ${ms(percentile(framesMs, 50) as number)} at the median`,
    baseline: `a frame at 60 Hz lasts ${ms(FRAME_MS)}`,
    met: Math.max(...framesMs) < 8,
  });
}

async function whatIf(window: OpenWindow, path: string, analyseMs: number): Promise<void> {
  await openInWindow(window, path);
  await window.page.getByRole('button', { name: 'What if' }).click();
  const answersMs = await window.page.getByRole('slider', { name: 'Least level' }).evaluate(async (slider) => {
    const answersMs: number[] = [];
    for (let step = 1; step <= 21; step++) {
      const startMs = performance.now();
      Object.assign(slider, { value: -50 + step / 2 }).dispatchEvent(new Event('input'));
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector('.run-view > .notice')?.textContent?.includes('untouched'));
      await new Promise((done) => setTimeout(done));
      answersMs.push(performance.now() - startMs);
    }
    return answersMs;
  });
  const [middleMs, slowMs] = [50, 95].map((rank) => percentile(answersMs, rank) as number);
  report({
    measure: 'What-if on 100 turns (20 minutes of audio), from the slider to the redrawn results',
    goal: 'within 100 ms',
    figure: `p50 ${ms(middleMs)}, p95 ${ms(slowMs)}`,
    baseline: `turnscope analyze of the same: ${ms(analyseMs)}`,
    met: slowMs <= 100,
  });
}

async function htmlReport(page: Page, path: string): Promise<void> {
  const file = homePath('hundred.html');
  const { wallS, code } = await turnscope(['export', path, '--out', file, '--no-sign']);
  const openedMs = await timeMs(async () => {
    await showReport(page, file);
    await painted(page);
  });
  const sizeMb = statSync(file).size / 1e6;
  report({
    measure: 'HTML report of 100 turns with audio, from a noisy capture',
    goal: 'written within 2 s, opens within 1 s, under 10 MB',
    figure: `${wallS.toFixed(2)} s, ${ms(openedMs)}, ${sizeMb.toFixed(1)} MB`,
    baseline: `the capture is ${(statSync(path).size / 1e6).toFixed(1)} MB`,
    met: code === 0 && wallS <= 2 && openedMs <= 1000 && sizeMb < 10,
  });
}

async function manyTurns(page: Page, hundred: Report): Promise<void> {
  const turns = Array.from({ length: 100 }, (_, copy) =>
    hundred.measurements.map((turn) => ({ ...turn, id: `${copy}-${turn.id}`, call: turn.call + 10 * copy })),
  );
  const file = homePath('many.html');
  writeFileSync(file, htmlPage({ title: 'Many', reports: [withMeasurements(hundred, turns.flat())], audio: false }));
  await showReport(page, file);
  const [idleMs, scrollMs] = await page.locator('.data-table').evaluate(async (table) => {
    const runs: number[][] = [[], []];
    for (const [run, stepPx] of [0, 300].entries()) {
      for (let frame = 0, lastMs = await new Promise(requestAnimationFrame); frame < 180; frame++) {
        table.scrollTop += stepPx;
        const nowMs = await new Promise(requestAnimationFrame);
        runs[run].push(nowMs - lastMs);
        lastMs = nowMs;
      }
    }
    return runs;
  });
  const missed = (gapsMs: number[]): number => gapsMs.filter((gapMs) => gapMs > 1.5 * FRAME_MS).length;
  report({
    measure: `Scrolling a table of ${turns.flat().length} turns at 18,000 px a second`,
    goal: 'at most 5% of frames late at 60 Hz',
    figure: `${missed(scrollMs)} of ${scrollMs.length} late`,
    baseline: `at rest: ${missed(idleMs)} of ${idleMs.length}`,
    met: missed(scrollMs) <= 0.05 * scrollMs.length,
  });
}

const hundred = writeCapture('hundred.pcap', 10, 1);
const analysed = await turnscope(['analyze', hundred, '--json']);
const judged: Report = JSON.parse(analysed.lines[0]);
if (judged.results.n_reported !== 100) throw new Error(`The capture gave ${judged.results.n_reported} turns, not 100.`);

const closeDisplay = await ensureDisplay();
const window = await openWindow();
await dress(window, 'light', 1920, 1080);
await whatIf(window, hundred, analysed.wallS * 1000);
await hourLongCall(window);
await window.app.close();
closeDisplay();

const browser = await launchBrowser();
const { page } = await blankPage(browser, { viewport: { width: 1920, height: 1080 } });
await htmlReport(page, hundred);
await manyTurns(page, judged);
await browser.close();
