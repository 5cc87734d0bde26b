// What each release stored, every later one must open. A fixture of a release is never made again to pass this.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { interfaceCalibrationSchema } from '../calibration/device/record.ts';
import { calibrationSchema } from '../calibration/record.ts';
import { trustedKeys } from '../engine/report/signing/keys.ts';
import { judgeSignature } from '../engine/report/signing/signatures.ts';
import { listImported } from '../engine/stimuli/store.ts';
import { preferences } from '../main/desktop/preferences.ts';
import { retentionDays } from '../main/jobs/library.ts';
import { compare } from '../main/jobs/reports/compare.ts';
import { libraryRuns } from '../main/library/runs.ts';
import { savedTargets } from '../main/library/targets.ts';
import { turnscope, UNWATCHED } from './support/cli.ts';
import { analysed } from './support/known-call.ts';
import { STORED_HOMES, storedHome } from './support/stored.ts';

const essentials = ({ measurements, cases, results, instrument }) => ({
  turns: measurements.map(({ status, t0_ns, t1_ns, figure }) => ({ status, t0_ns, t1_ns, figure })),
  verdicts: cases?.map(({ verdict }) => verdict),
  bound: results.bound,
  error: instrument.calibration?.ingress,
});

describe.each(STORED_HOMES)('%s', (name) => {
  const home = storedHome(name);
  const read = (...parts) => readFileSync(join(home, ...parts));
  beforeAll(() => void vi.stubEnv('TURNSCOPE_HOME', home));
  afterAll(() => vi.unstubAllEnvs());

  test.each(['rtp', 'websocket', 'device', 'case', 'import'])('its %s run gives what it gave', async (run) => {
    const { reports, reasons } = await analysed(join(home, 'runs', run));
    expect(reasons).toEqual([]);
    expect(reports.map(essentials)).toEqual([essentials(JSON.parse(read('runs', run, 'report.json')))]);
  });

  test("its bundle is signed by its key, and compares as the same as its run's report", async () => {
    const { status } = judgeSignature(read('evidence.zip'), `${read('evidence.zip.minisig')}`, trustedKeys());
    expect(status).toBe('trusted');
    const [a, b] = ['evidence.zip', 'runs/rtp/report.json'].map((path) => ({ paths: [join(home, path)] }));
    const [{ changes }] = (await compare({ a, b }, UNWATCHED)).comparisons;
    expect(changes.map(({ change_ms }) => change_ms)).toEqual([0, 0, 0, 0]);
  });

  // The store leaves out what another host measured, so the files are read here.
  test.each([
    ['calibrations', calibrationSchema],
    ['interfaces', interfaceCalibrationSchema],
  ])('its %s can be read', (folder, schema) => {
    const stored = readdirSync(join(home, folder)).map((file) => schema.parse(JSON.parse(read(folder, file))));
    expect(stored.length).toBeGreaterThan(0);
  });

  test('its library and settings hold', () => {
    expect(libraryRuns().map(({ damage, summaries }) => damage ?? summaries.length)).toEqual([1, 1, 1, 1, 1]);
    expect(libraryRuns().flatMap(({ labels }) => labels)).toEqual(['kept']);
    expect(savedTargets()).toMatchObject([{ name: 'desk', options: { target: 'sip:agent@example.com', turns: 3 } }]);
    expect([retentionDays(), preferences().theme, listImported()[0].id]).toEqual([36_500, 'dark', 'mine']);
  });
});

test('comparing an RTP run with a device run is refused, with the reason', async () => {
  const runs = join(storedHome(), 'runs');
  const { code, stdout } = await turnscope(['compare', join(runs, 'rtp'), join(runs, 'device')]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/not ranked.*Reference point +A: rtp-endpoint\s+B: endpoint-audio/s);
  expect(stdout).not.toMatch(/faster|slower/);
});
