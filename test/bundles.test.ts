// Evidence bundles, as a signer who cheats and a stranger who means harm would send them.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { beforeAll, describe, expect, test } from 'vitest';
import { unpackBundle } from '../engine/report/bundle/contents.ts';
import { generateKey, publicKeyLine, secretKeyText } from '../engine/report/signing/minisign.ts';
import { sha256Of } from '../engine/sha256.ts';
import { exportReport } from '../main/jobs/reports/export.ts';
import { signFile } from '../main/jobs/reports/sign.ts';
import { verify } from '../main/jobs/reports/verify.ts';
import { scratch, turnscope, UNWATCHED } from './support/cli.ts';
import { saved, wireCall } from './support/known-call.ts';
import { describeWith } from './support/needs.ts';
import { captureBytes } from './support/pcap.ts';
import { storedHome } from './support/stored.ts';
import { packetsOf } from './support/wire-call.ts';

const RUNS = Number(process.env.FUZZ_RUNS ?? 40);
const key = generateKey();
process.env.TURNSCOPE_SIGNING_KEY = secretKeyText(key);
const verified = (file) => verify({ file, keys: [publicKeyLine(key)] }, UNWATCHED);
const place = fc.noBias(fc.nat(1e7));
const OTHER_RUNS = ['websocket', 'device', 'case'];
const bundles = {};

async function bundleOf(path, options = {}) {
  const file = join(scratch(), 'evidence.zip');
  await exportReport({ source: { paths: [path], ...options }, files: [file] }, UNWATCHED);
  return { path, file, files: unzipSync(readFileSync(file)) };
}

function signed(bytes) {
  const file = saved(bytes, 'sent.zip', process.env.TURNSCOPE_HOME);
  signFile({ file });
  return file;
}

/** As a careful forger would: with its list of digests renewed, and a good signature. */
function forged({ SHA256SUMS: _, ...files }) {
  const sums = Object.entries(files).map(([name, bytes]) => `${sha256Of(bytes)}  ${name}\n`);
  return signed(zipSync({ ...files, SHA256SUMS: Buffer.from(sums.join('')) }, { level: 0 }));
}

function edited(files, name, edit) {
  const value = JSON.parse(Buffer.from(files[name]));
  edit(value);
  return { ...files, [name]: Buffer.from(JSON.stringify(value)) };
}

beforeAll(async () => {
  const runs = join(storedHome(), 'runs');
  for (const kind of OTHER_RUNS) bundles[kind] = await bundleOf(join(runs, kind));
  const run = join(runs, 'rtp');
  saved('my own words', 'private.txt', run);
  bundles.run = await bundleOf(run);
  const other = { atMs: 5, from: '192.0.2.10:5353', to: '192.0.2.99:5353', payload: Buffer.from('other traffic') };
  const capture = saved(captureBytes([other, ...packetsOf(await wireCall())]));
  bundles.capture = await bundleOf(capture, { playoutMs: 60 });
});

describe.each(['run', 'capture'])('the bundle of a %s', (kind) => {
  test('verifies, and holds nothing but the evidence', async () => {
    const { file, files } = bundles[kind];
    expect(await verified(file)).toMatchObject({ status: 'trusted', rederived: { calls: 1 }, problems: [] });
    const all = Buffer.concat(Object.values(files));
    for (const text of ['my own words', 'other traffic', process.env.TURNSCOPE_HOME])
      expect(all.includes(text)).toBe(false);
  });

  test('fails with one byte changed in any file, even when the zip is signed again', async () => {
    const { files } = bundles[kind];
    for (const [name, bytes] of Object.entries(files)) {
      const at = bytes.length >> 1;
      const { status, problems } = await verified(signed(zipSync({ ...files, [name]: bytes.with(at, bytes[at] ^ 1) })));
      expect(status, name).toMatch(/^(altered|figures-differ)$/);
      expect(problems.length, name).toBeGreaterThan(0);
    }
  });

  test('fails with any one value of its report edited and signed again, and names that value', async () => {
    const { files } = bundles[kind];
    const leaves = (value, path) =>
      value && typeof value === 'object'
        ? Object.keys(value).flatMap((key) => leaves(value[key], [...path, key]))
        : [path];
    const paths = leaves(JSON.parse(Buffer.from(files['report.json'])), []).filter(
      (path) => `${path}` !== 'instrument,version',
    );
    await fc.assert(
      fc.property(fc.noBias(fc.constantFrom(...paths)), async (path) => {
        const lie = (report) =>
          Object.assign(
            path.slice(0, -1).reduce((at, key) => at[key], report),
            { [path.at(-1)]: 123.456 },
          );
        const { status, problems } = await verified(forged(edited(files, 'report.json', lie)));
        expect(status).toBe('figures-differ');
        expect(problems).toEqual([expect.stringMatching(new RegExp(`${path.at(-1)}]?: stated 123.456, but`))]);
      }),
      { numRuns: RUNS / 8 },
    );
  });
});

describe.each(['run', 'capture', ...OTHER_RUNS])('the bundle of a %s gets a verdict, and never a crash,', (kind) => {
  async function expectVerdict(name, bytes) {
    const { status, problems } = await verified(forged({ ...bundles[kind].files, [name]: bytes }));
    expect(status === 'trusted').toBe(problems.length === 0);
  }
  const fileNamed = (pattern) =>
    fc.noBias(fc.constantFrom(...Object.keys(bundles[kind].files).filter((name) => pattern.test(name))));

  test('with any bytes of any file wrong', async () => {
    const edits = fc.array(fc.tuple(place, fc.oneof(fc.nat(255), fc.integer({ min: 48, max: 57 }))), { minLength: 1 });
    await fc.assert(
      fc.property(fileNamed(/\./), edits, (name, changes) => {
        const bytes = bundles[kind].files[name].slice();
        for (const [at, value] of changes) bytes[at % bytes.length] = value;
        return expectVerdict(name, bytes);
      }),
      { numRuns: RUNS / 10 },
    );
  });

  test('with any number in its evidence out of all reason', async () => {
    const extreme = fc.noBias(fc.constantFrom(0, -1, 1, 3e8, 2 ** 31, 2 ** 53 - 1, 1e300));
    await fc.assert(
      fc.property(fileNamed(/^evidence.*\.jsonl?$/), place, extreme, (name, at, value) => {
        const parts = `${Buffer.from(bundles[kind].files[name])}`.split(/(?<=": ?)(-?[\d.]+)/);
        return expectVerdict(name, Buffer.from(parts.with(2 * (at % (parts.length >> 1)) + 1, value).join('')));
      }),
      { numRuns: RUNS / 10 },
    );
  });
});

test('the command line names an edited figure, and exits 1', async () => {
  const faster = (report) => Object.assign(report.measurements[1].figure, { ingress_ms: 512.5 });
  const { code, stdout } = await turnscope(['verify', forged(edited(bundles.capture.files, 'report.json', faster))]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/measurements\[c1t2]\.figure\.ingress_ms: stated 512\.5, but the captures give\s+912\.5/);
});

test('a speech end moved in secret fails, though every figure follows from it', async () => {
  const { files } = bundles.run;
  const earlier = (run) => Object.assign(run.stimuli[0], { speech_end_sample: run.stimuli[0].speech_end_sample - 80 });
  const folder = scratch();
  unpackBundle(readFileSync(forged(edited(files, 'evidence/1/run.json', earlier))), folder);
  const { status, problems } = await verified((await bundleOf(join(folder, 'evidence', '1'))).file);
  expect([status, problems]).toEqual(['figures-differ', [expect.stringContaining('speech_end_sample of stimuli/')]]);
});

test("the signer's own choices are pointed out, and analyze reads a bundle under them", async () => {
  const { file } = bundles.capture;
  expect((await verified(file)).rederived.choices).toEqual([expect.stringContaining('playout_target_ms')]);
  const { json } = await turnscope(['analyze', file, '--json']);
  expect(json).toEqual([JSON.parse(Buffer.from(bundles.capture.files['report.json']))]);
});

test('calls that were planned and are not there are pointed out', async () => {
  const more = (run) => Object.assign(run.settings, { calls: 3 });
  const { rederived } = await verified(forged(edited(bundles.run.files, 'evidence/1/run.json', more)));
  expect(rederived.choices).toEqual(['A run holds only 1 of the 3 calls that it planned.']);
});

test('a page slipped in beside the report fails', async () => {
  const { problems } = await verified(forged({ ...bundles.run.files, 'report.html': Buffer.from('1 ms') }));
  expect(problems).toEqual(['report.html does not belong in a bundle.']);
});

describe('unpacking', () => {
  const RECIPE = { 'bundle.json': Buffer.from('{}') };
  const unpack = (zip) => unpackBundle(Buffer.from(zip), join(scratch(), 'inside'));

  test.each(['../out', '/tmp/out', 'a/../../out', 'C:/out', 'a\\..\\out', 'nul.txt', 'a/b/c/d/e/f/g', 'BUNDLE.JSON'])(
    'refuses the name %s',
    (name) => expect(() => unpack(zipSync({ ...RECIPE, [name]: Buffer.from('x') }))).toThrow(/not one that|one name/),
  );

  test('refuses a link', () => {
    const link = [Buffer.from('..'), { os: 3, attrs: 0o120777 * 2 ** 16 }];
    expect(() => unpack(zipSync({ ...RECIPE, link }))).toThrow(/is a link/);
  });

  test.each([
    [2 ** 30, /past the limit/],
    [10, /cannot be unpacked/],
  ])('refuses a file that says it unpacks to %i bytes', (size, message) => {
    const zip = Buffer.from(zipSync({ ...RECIPE, big: new Uint8Array(100_000) }));
    zip.writeUInt32LE(size, zip.lastIndexOf('PK\x01\x02') + 24);
    expect(() => unpack(zip)).toThrow(message);
  });

  test('of any damaged zip ends or is refused, and writes nothing outside its folder', async () => {
    const zip = zipSync({ ...RECIPE, 'a/b/c': Buffer.from('text'.repeat(20)), SHA256SUMS: Buffer.from('') });
    await fc.assert(
      fc.property(fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 4 }), (changes) => {
        const [bytes, inside] = [Buffer.from(zip), join(scratch(), 'inside')];
        for (const [at, value] of changes) bytes[at % bytes.length] = value;
        try {
          unpackBundle(bytes, inside);
        } catch (error) {
          expect(error.name).toBe('InputError');
        }
        expect(readdirSync(dirname(inside)).filter((name) => name !== 'inside')).toEqual([]);
      }),
      { numRuns: RUNS * 10 },
    );
  });
});

describeWith(['unzip', 'sha256sum'], 'a reader without Turnscope', () => {
  test('can unpack a bundle and check each file', () => {
    const cwd = scratch();
    execFileSync('unzip', ['-q', bundles.run.file], { cwd });
    expect(`${execFileSync('sha256sum', ['-c', 'SHA256SUMS'], { cwd })}`).toContain('evidence/1/calls/0001.pcapng: OK');
  });
});
