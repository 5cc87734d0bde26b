// One call whose every name is markup or a formula, exported in each format by the command line.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import markdownIt from 'markdown-it';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { reportsCsv } from '../engine/report/csv.ts';
import { reportsJson } from '../engine/report/json.ts';
import { generateKey, publicKeyLine, secretKeyText } from '../engine/report/signing/minisign.ts';
import { milliseconds } from '../engine/report/words.ts';
import { exportReport } from '../main/jobs/reports/export.ts';
import { findChromium } from '../main/jobs/reports/print-pdf.ts';
import { verify } from '../main/jobs/reports/verify.ts';
import { blankPage, launchBrowser, showReport } from './support/browser.ts';
import { scratch, turnscope, UNWATCHED } from './support/cli.ts';
import { analysed, expectWaits, saved, WAITS_MS, wireCall } from './support/known-call.ts';
import { describeWith, onPath } from './support/needs.ts';
import { captureBytes } from './support/pcap.ts';
import { reportOf, reportsOf } from './support/reports.ts';
import { packetsOf } from './support/wire-call.ts';

const hostile = (mark) => `=1+1;@A1,"</script><img src=x onerror=alert(1)>[${mark}](//x) *b* |`;
const [NAME, NOTES, HEADER] = ['name', 'notes', 'header'].map(hostile);
const FORMATS = ['html', 'json', 'csv', 'md', 'wav', 'zip', ...(findChromium() ? ['pdf'] : [])];
const key = generateKey();
const SIGNER = { TURNSCOPE_SIGNING_KEY: secretKeyText(key) };
const folder = scratch();
const exported = (format) => join(folder, `report.${format}`);
const textOf = (format) => readFileSync(exported(format), 'utf8');
let capture = '';

beforeAll(async () => {
  const packets = packetsOf(await wireCall());
  packets[0].payload = Buffer.from(`${packets[0].payload}`.replace('CSeq', `User-Agent: ${HEADER}\r\nCSeq`));
  capture = saved(captureBytes(packets), 'call.pcap');
  const files = FORMATS.flatMap((format) => ['--out', exported(format)]);
  const { code, stderr } = await turnscope(['export', capture, '--name', NAME, '--notes', NOTES, ...files], SIGNER);
  expect(code, stderr).toBe(0);
});

describe('verify', () => {
  test.each(FORMATS)('passes a .%s file, and fails it with one byte changed', async (format) => {
    const standing = async (file) => (await verify({ file, keys: [publicKeyLine(key)] }, UNWATCHED)).status;
    expect(await standing(exported(format))).toBe('trusted');
    const bytes = readFileSync(exported(format));
    for (const at of [0, bytes.length >> 1, bytes.length - 1]) {
      const changed = saved(bytes.with(at, bytes[at] ^ 1), `report.${format}`);
      copyFileSync(`${exported(format)}.minisig`, `${changed}.minisig`);
      expect(await standing(changed)).toBe('altered');
    }
  });

  test('exits 0 only for a key that the reader gave or trusts', async () => {
    const reader = { TURNSCOPE_HOME: scratch() };
    const outcome = async (file, ...flags) => {
      const { code, json } = await turnscope(['verify', file, '--json', ...flags], reader);
      return [code, json[0].status];
    };
    const keyFile = saved((await turnscope(['key'], SIGNER)).stdout, 'signer.pub');
    expect(await outcome(exported('json'))).toEqual([1, 'unknown-key']);
    expect(await outcome(exported('json'), '--key', keyFile)).toEqual([0, 'trusted']);
    await turnscope(['key', '--trust', keyFile], reader);
    expect(await outcome(exported('json'))).toEqual([0, 'trusted']);
    expect(await outcome(capture)).toEqual([1, 'unsigned']);
  });
});

describeWith(['minisign'], 'minisign -V', () => {
  test.each(FORMATS)('accepts a .%s file', (format) => {
    const said = execFileSync('minisign', ['-V', '-P', publicKeyLine(key), '-m', exported(format)]);
    expect(`${said}`).toContain(`notes:${NOTES}`);
  });
});

test('the JSON, the CSV and the WAV file hold the true waits', async () => {
  const { subject, measurements } = JSON.parse(textOf('json'));
  expect(subject.sut_identifier).toBe(NAME);
  expectWaits({ turns: measurements });
  for (const [turn, { figure }] of measurements.entries())
    expect(textOf('csv').split('\r\n')[turn + 1]).toContain(`,${figure.ingress_ms},${figure.playout_ms},`);
  const heardMs = WAITS_MS.map((ms) => ms + 40);
  expectWaits(await analysed(exported('wav'), { choices: { caller: 'left' } }), heardMs, 0.3);
});

test('no cell of a CSV starts a formula, under either separator, and a negative figure stays a number', () => {
  const own = reportsCsv([
    reportOf([
      [
        { ms: -20, stimulus: '-2+3' },
        { ms: 5, stimulus: '\t+A1\n=A2' },
      ],
    ]),
  ]);
  expect(own).toContain(",'-2+3,reported,,estimate,-20,");
  expect(textOf('csv')).toContain(`\r\n"'=1+1;'@A1,""</script>`);
  for (const csv of [own, textOf('csv')]) expect(csv).not.toMatch(/(^|[,;])[\s"]*([=+@]|-(?![\d.]+,))/m);
});

test('Markdown shows names as they were typed', () => {
  const tokens = markdownIt({ html: true, linkify: true }).parse(textOf('md'), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const shown = inline.flatMap(({ type, content }) => (type === 'text' ? content : [])).join('');
  expect([shown.includes(NAME), shown.includes(NOTES)]).toEqual([true, true]);
  const markup = inline.filter(({ type, content }) => !/^(text|strong_)/.test(type) && content !== '<br>');
  expect(markup).toEqual([]);
});

test('a declared offset is taken out, and the report carries the declaration', async () => {
  const declaration = ['--offset', 30, '--uncertainty', 2, '--evidence', 'timed with a loop'];
  const file = join(scratch(), 'declared.json');
  await turnscope(['export', capture, ...declaration, '--no-sign', '--out', file]);
  const { measurement, measurements, results } = JSON.parse(readFileSync(file, 'utf8'));
  expect(measurement.declaration).toEqual({ offset_ms: 30, uncertainty_ms: 2, evidence: 'timed with a loop' });
  expect(results.bound).toBe('declared');
  expectWaits(
    { turns: measurements },
    WAITS_MS.map((ms) => ms - 30),
  );
});

test.each([
  ['a name that picks no format', 'report.docx', {}, /picks no format/],
  ['a bundle without audio', 'report.zip', { audio: false }, /holds the voices/],
])('export refuses %s, and writes nothing', async (_, name, options, message) => {
  const file = join(scratch(), name);
  await expect(exportReport({ source: { paths: [capture] }, files: [file], ...options }, UNWATCHED)).rejects.toThrow(
    message,
  );
  expect(existsSync(file)).toBe(false);
});

test('export in CI without a key exits 2, and writes nothing', async () => {
  const file = join(scratch(), 'report.json');
  const { code, stderr } = await turnscope(['export', capture, '--out', file], { CI: 'true' });
  expect([code, existsSync(file), stderr]).toEqual([2, false, expect.stringContaining('TURNSCOPE_SIGNING_KEY')]);
});

test('export never writes over what it is made from', async () => {
  const file = saved(readFileSync(exported('wav')), 'call.wav');
  await expect(exportReport({ source: { paths: [file] }, files: [file] }, UNWATCHED)).rejects.toThrow(
    /never overwritten/,
  );
});

test('a run can be judged as a finished report was, to compare the two', async () => {
  const deeper = join(scratch(), 'deeper.json');
  writeFileSync(deeper, (await turnscope(['analyze', capture, '--playout', 60, '--json'])).stdout);
  const refused = await turnscope(['compare', deeper, capture]);
  expect(refused.code).toBe(1);
  expect(refused.stdout).toMatch(/not ranked.*Playout depth +A: 60 ms\s+B: 40 ms/s);
  const { code, json } = await turnscope(['compare', deeper, capture, '--playout', 60, '--json']);
  expect([code, json[0].changes[1].change_ms]).toEqual([0, 0]);
});

test('a comparison names the profile that only one side has', async () => {
  const [a, b] = [['clean', 'lte'], ['clean']].map((profiles) => {
    const file = join(scratch(), 'report.json');
    const record = (call) => ({ profile: profiles[call - 1] });
    writeFileSync(
      file,
      reportsJson(
        reportsOf(
          profiles.map(() => [500]),
          { record },
        ),
      ),
    );
    return file;
  });
  const { json, stderr } = await turnscope(['compare', a, b, '--json']);
  expect(json.map(({ profile }) => profile)).toEqual(['clean']);
  expect(stderr).toContain(`Only ${a} has the lte profile`);
});

describeWith({ chromium: Boolean(findChromium()) }, 'in Chromium with no network', () => {
  test('the HTML report has the figures of the JSON, zooms to an onset, and shows markup as text', async () => {
    const { results, measurements } = JSON.parse(textOf('json'));
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, errors } = await blankPage(browser);
    await showReport(page, exported('html'));
    expect(await page.getByRole('region', { name: 'Response latency' }).locator('strong').allTextContents()).toEqual(
      [results.ingress, results.playout].map(({ p50_ms }) => milliseconds(p50_ms, results.bound)),
    );
    await page.getByText(NAME).first().waitFor();

    const [, turn] = measurements;
    await page.getByRole('grid').locator('tr[aria-rowindex="3"]').click();
    await page.getByText(milliseconds(turn.figure.playout_ms, turn.bound, 3)).waitFor();
    await page.getByRole('button', { name: 't1', exact: true }).click();
    await page.getByText(/^\d+(\.\d)? ms in view$/).waitFor();
    const scope = await page.locator('.scope canvas').boundingBox();
    for (let step = 0; !(await page.getByText(`agent sample ${turn.samples.onset.headline} is`).isVisible()); step++) {
      expect(step).toBeLessThan(200);
      await page.mouse.move(scope.x + scope.width / 2 + (step % 25) * 3, scope.y + scope.height * 0.4);
    }

    await page.getByRole('tab', { name: 'Calls' }).click();
    await page
      .getByText(/^INVITE/)
      .first()
      .click();
    await page.getByText(HEADER).waitFor();
    await page.getByRole('tab', { name: 'Method' }).click();
    await page.getByText(NOTES).first().waitFor();
    expect([await page.locator('img[src="x"]').count(), errors]).toEqual([0, []]);
  });
});

describeWith({ chromium: Boolean(findChromium()), pdftotext: onPath('pdftotext') }, 'the PDF', () => {
  test('has the figures, the denominator, and markup as text', () => {
    const squeezed = (text) => text.replace(/\s/g, '');
    const text = squeezed(execFileSync('pdftotext', ['-raw', exported('pdf'), '-'], { encoding: 'utf8' }));
    const { results } = JSON.parse(textOf('json'));
    for (const words of [NAME, NOTES, milliseconds(results.playout.p50_ms, results.bound), '2 of 2'])
      expect(text).toContain(squeezed(words));
  });
});
