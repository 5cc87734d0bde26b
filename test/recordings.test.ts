// Other people's recordings, from the file to the figures.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../engine/audio/wav.ts';
import { scratch, turnscope } from './support/cli.ts';
import { analysed, conversation, expectWaits, saved, WAITS_MS } from './support/known-call.ts';
import { describeWith } from './support/needs.ts';
import { Side, tones } from './support/scene.ts';

const { caller, agent } = await conversation();
const wavOf = (...sides) =>
  encodeWav(
    sides.map(({ samples }) => samples),
    8000,
  );
const stereo = wavOf(caller, agent);

/** Each part is a sound, its gain and its delay. */
function mix(...parts) {
  const side = new Side(12_500);
  for (const [{ samples }, gainDb, delayMs = 0] of parts) side.add(delayMs, samples, gainDb);
  return side;
}

describeWith(['ffmpeg'], 'a recording that ffmpeg wrote', () => {
  test.for([
    ['a.wav', ['-c:a', 'pcm_s24le', '-ar', '44100'], 2],
    ['a.wav', ['-c:a', 'pcm_alaw'], 0.25],
    ['a.flac', [], 0.25],
    ['a.mp3', ['-ar', '22050'], 30],
    ['a.opus', ['-b:a', '96k'], 30],
  ])('as %s with %j gives the waits', async ([name, options, toleranceMs]) => {
    const path = join(scratch(), name);
    execFileSync('ffmpeg', ['-v', 'error', '-i', saved(stereo, 'call.wav'), ...options, path]);
    expectWaits(await analysed(path), WAITS_MS, toleranceMs);
  });

  test.for(['wav', 'flac', 'mp3', 'opus'])(
    'as %s, with any bytes wrong, gives a report or a refusal',
    async (format) => {
      const bytes = execFileSync('ffmpeg', [
        '-v',
        'error',
        '-i',
        saved(stereo, 'call.wav'),
        '-t',
        '1',
        '-f',
        format,
        '-',
      ]);
      const edits = fc.array(fc.tuple(fc.oneof(fc.nat(100), fc.noBias(fc.nat(bytes.length))), fc.nat(255)), {
        maxLength: 20,
      });
      const answered = async (changes) => {
        const damaged = Buffer.from(bytes);
        for (const [at, value] of changes) damaged[at] = value;
        const { reports, reasons } = await analysed(saved(damaged));
        expect(reports.length + reasons.length).toBe(1);
      };
      await fc.assert(fc.property(edits, answered), { numRuns: Number(process.env.FUZZ_RUNS ?? 15) });
    },
  );
});

describe('the sides', () => {
  test('are left and right unless the user says otherwise, and the report says which', async () => {
    const plain = await analysed(saved(stereo));
    expectWaits(plain);
    expect(plain.reports[0].calls[0].caller).toBe('the left channel, by default');
    for (const choices of [{ swap: true }, { caller: 'right' }])
      expectWaits(await analysed(saved(wavOf(agent, caller)), { choices }));
  });

  test('may have a file each, paired by name or by the user', async () => {
    const folder = scratch();
    const paths = [saved(wavOf(caller), '7-user.wav', folder), saved(wavOf(agent, agent), '7-bot.wav', folder)];
    expectWaits(await analysed(folder));
    expectWaits(await analysed(paths, { pair: true }));
  });

  test.for([
    ['a constant offset', new Int16Array(100_000).fill(1500)],
    ['mains hum', tones(12_500, [50], -42)],
  ])('may carry %s, which is filtered out and noted', async ([, samples]) => {
    const result = await analysed(saved(wavOf(mix([caller], [{ samples }]), mix([agent], [{ samples }]))));
    expectWaits(result, WAITS_MS, 10);
    expect(result.reports[0].notes.join()).toMatch(/high-pass/);
  });
});

describe('a refusal names its cause', () => {
  const both = mix([caller], [agent]);

  test.for([
    [/one channel/, [both]],
    [/same mix/, [both, mix([both, -6])]],
    [/same mix/, [both, mix([both, 0, 30])]],
    [/dead channel: .* right/, [caller, mix()]],
    [/too faint/, [mix([caller, -36]), agent]],
  ])('%s', async ([cause, sides]) => {
    const { reports, reasons } = await analysed(saved(wavOf(...sides)));
    expect(reports).toEqual([]);
    expect(reasons).toEqual([expect.stringMatching(cause)]);
  });
});

test('a folder is one job, which a bad file does not stop, and in which a copy counts once', async () => {
  const [folder, other] = [scratch(), await conversation(8000, [1200, 300])];
  const files = [stereo, stereo.subarray(0, 30), wavOf(other.caller, other.agent), stereo];
  for (const [index, bytes] of files.entries()) saved(bytes, `${index}.wav`, folder);
  const { code, json, stderr } = await turnscope(['analyze', folder, '--json']);
  expectWaits({ turns: json[0].measurements }, [...WAITS_MS, 1200, 300]);
  expect(stderr).toMatch(/1\.wav .* damaged.*3\.wav is a copy/s);
  expect(code).toBe(0);
});

test('a reply too faint for its threshold stays an upper bound, in a pool too, whatever is declared', async () => {
  const choices = { declaration: { offset_ms: 0, uncertainty_ms: 1, evidence: 'a loopback' } };
  const folder = scratch();
  for (const gainDb of [0, -24]) saved(wavOf(caller, mix([agent, gainDb])), `${-gainDb}.wav`, folder);
  const { turns, reports } = await analysed(folder, { choices });
  expect(turns.map(({ bound }) => bound)).toEqual(['declared', 'declared', 'upper-bound', 'upper-bound']);
  expect(reports.map(({ results }) => results.bound)).toEqual(['upper-bound']);
});
