import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { soundOf } from '../inspector/listen.ts';
import { fillBands, fillSkyline } from './columns.ts';
import { LEVEL_STEPS_PER_DB, PlacedTrack } from './placed-track.ts';
import { emptyExtents, Pyramid } from './pyramid.ts';
import { between, clockText, instantAt, lengthNs, panned, ticksIn, within, zoomed } from './span.ts';

const SAMPLE_NS = 125_000;
const HOUR = { fromNs: 0, toNs: 3600e9 };
const share = fc.double({ min: 0, max: 1, noNaN: true });
const views = fc
  .tuple(share, fc.integer({ min: 19, max: 42 }))
  .map(([at, power]) => within({ fromNs: at * HOUR.toNs, toNs: at * HOUR.toNs + 2 ** power }, HOUR));

/** Frames of any length, with gaps, overlaps and reordering in time. */
const tracks = fc
  .array(fc.tuple(fc.int16Array({ minLength: 1, maxLength: 40 }), fc.integer({ min: -6e6, max: 6e6 })), {
    maxLength: 60,
    size: 'max',
  })
  .map((packets) => {
    const sampleCount = Int32Array.from(packets, ([payload]) => payload.length);
    const firstSample = sampleCount.map((_, frame) => sampleCount.slice(0, frame).reduce((a, b) => a + b, 0));
    const samples = Int16Array.from(packets.flatMap(([payload]) => [...payload]));
    const startNs = Float64Array.from(packets, ([, offNs], frame) => firstSample[frame] * SAMPLE_NS + offNs);
    return new PlacedTrack({ sampleRateHz: 8000, samples }, { firstSample, sampleCount }, startNs);
  });

function everySample(track) {
  return [...track.startNs].flatMap((startNs, frame) =>
    Array.from({ length: track.frames.sampleCount[frame] }, (_, index) => ({
      atNs: startNs + index * SAMPLE_NS,
      value: track.audio.samples[track.frames.firstSample[frame] + index],
    })),
  );
}

const extentsOf = (columns) => ({
  lows: Int16Array.from(columns, (values) => Math.min(32767, ...values)),
  highs: Int16Array.from(columns, (values) => Math.max(-32768, ...values)),
});

test('the pyramid gives the exact extent of any stretch', async () => {
  const edge = fc.integer({ min: -20, max: 5020 });
  await fc.assert(
    fc.property(fc.int16Array({ maxLength: 5000, size: 'max' }), edge, edge, (values, from, to) => {
      const extent = emptyExtents(1);
      new Pyramid(values).widen(extent, 0, from, to);
      expect(extent).toEqual(extentsOf([values.slice(Math.max(0, from), Math.max(0, to))]));
    }),
  );
});

test('each column holds exactly the samples whose instants fall in it, however the packets arrived', async () => {
  const columnsNs = fc.integer({ min: 5e4, max: 1.5e7 });
  await fc.assert(
    fc.property(tracks, fc.integer({ min: -2e7, max: 1e8 }), columnsNs, (track, startNs, columnNs) => {
      const [width, fromNs, all] = [24, startNs + 0.5, everySample(track)];
      const inColumn = (column) => all.filter(({ atNs }) => Math.floor((atNs - fromNs) / columnNs) === column);
      expect(track.peaks({ fromNs, toNs: fromNs + width * columnNs }, width)).toEqual(
        extentsOf(Array.from({ length: width }, (_, column) => inColumn(column).map(({ value }) => value))),
      );
    }),
  );
});

test('a sample is found from its own instant', async () => {
  await fc.assert(
    fc.property(tracks, fc.nat(), (track, pick) => {
      const all = everySample(track);
      fc.pre(all.length > 0);
      const { atNs } = all[pick % all.length];
      const found = track.sampleNear(atNs);
      expect(all[found.sample].atNs).toBe(found.atNs);
      expect(Math.abs(found.atNs - atNs)).toBeLessThanOrEqual(SAMPLE_NS / 2);
    }),
  );
});

test('one loud sample shows in the waveform and the level at every zoom', () => {
  const samples = new Int16Array(80_000);
  samples[41_234] = 16_384;
  const track = PlacedTrack.whole({ sampleRateHz: 8000, samples });
  for (let widthNs = 1e8; widthNs < 1e12; widthNs *= 1.7) {
    const fromNs = 41_234 * SAMPLE_NS - widthNs / 3;
    expect(track.peaks({ fromNs, toNs: fromNs + widthNs }, 299).highs[99]).toBe(16_384);
    // Half of full scale, in one sample of the forty that make 5 ms.
    expect(Math.max(...track.levels({ fromNs, toNs: fromNs + widthNs }, 300)) / LEVEL_STEPS_PER_DB).toBeCloseTo(
      -22.04,
      1,
    );
  }
});

test('columns are filled exactly, and no pixel twice', async () => {
  const heights = fc.int16Array({ min: 0, max: 6, maxLength: 40, size: 'max' });
  function painted(draw) {
    const pixels = [];
    const fillRect = (x, y, width, height) => {
      for (let at = 0; at < width * height; at++) pixels.push(`${x + (at % width)},${y + Math.floor(at / width)}`);
    };
    let pen = [0, 0];
    const moveTo = (...point) => {
      pen = point;
    };
    const lineTo = (x, y) =>
      x === pen[0] ? fillRect(x - 0.5, pen[1], 1, y - pen[1]) : fillRect(pen[0], y - 0.5, x - pen[0], 1);
    const ignored = ['save', 'scale', 'beginPath', 'stroke', 'restore'].map((name) => [name, () => undefined]);
    draw({ ...Object.fromEntries(ignored), getTransform: () => ({ a: 1 }), fillRect, moveTo, lineTo });
    return pixels.sort();
  }
  await fc.assert(
    fc.property(heights, (tall) => {
      const wanted = painted((context) => {
        for (const [column, height] of tall.entries()) context.fillRect(3 + column, 9 - height, 1, height);
      });
      expect(painted((context) => fillSkyline(context, 3, 9, tall))).toEqual(wanted);
      expect(
        painted((context) =>
          fillBands(
            context,
            3,
            tall.map((height) => 9 - height),
            tall.map(() => 9),
          ),
        ),
      ).toEqual(wanted);
    }),
  );
});

test('listening joins frames over jitter, and keeps a real gap', () => {
  const samples = Int16Array.from({ length: 480 }, (_, index) => index + 1);
  const frames = { firstSample: Int32Array.of(0, 160, 320), sampleCount: Int32Array.of(160, 160, 160) };
  const track = new PlacedTrack({ sampleRateHz: 8000, samples }, frames, Float64Array.of(0, 21e6, 100e6));
  const heard = soundOf(track, { fromNs: 0, toNs: 120e6 }).samples;
  expect([...heard]).toEqual([...samples.slice(0, 320), ...Array(480).fill(0), ...samples.slice(320)]);
});

test('no zoom or pan leaves the call, and zooming in keeps the instant under the pointer', async () => {
  await fc.assert(
    fc.property(views, share, fc.double({ min: 0.01, max: 100, noNaN: true }), (view, at, factor) => {
      for (const next of [zoomed(view, factor, at, HOUR), panned(view, factor - 50, HOUR)]) {
        expect(next.fromNs).toBeGreaterThanOrEqual(0);
        expect(next.toNs).toBeLessThanOrEqual(HOUR.toNs + 1);
        expect(lengthNs(next)).toBeGreaterThan(3 * SAMPLE_NS);
      }
      expect(instantAt(zoomed(view, Math.min(1, factor), at, HOUR), at)).toBeCloseTo(instantAt(view, at), 0);
    }),
  );
});

test('a glide starts and ends on its two views', async () => {
  await fc.assert(
    fc.property(views, views, (from, to) => {
      for (const [progress, wanted] of [from, to].entries()) {
        const step = between(from, to, progress);
        expect(Math.abs(step.fromNs - wanted.fromNs) + Math.abs(step.toNs - wanted.toNs)).toBeLessThan(10);
      }
    }),
  );
});

test("the ruler's labels name their instants exactly, at every zoom", async () => {
  await fc.assert(
    fc.property(views, (view) => {
      const ticks = ticksIn(view, 10);
      expect(ticks.length).toBeGreaterThanOrEqual(3);
      expect(ticks.length).toBeLessThanOrEqual(11);
      for (const { atNs, text } of ticks) {
        const seconds = text.split(':').reduce((sum, part) => 60 * sum + Number.parseFloat(part), 0);
        expect(seconds * 1e9).toBeCloseTo(atNs, 0);
      }
    }),
  );
});

test.each([
  [59.9996e9, 3, '1:00.000'],
  [61.5e9, 1, '1:01.5'],
  [3600e9, 0, '60:00'],
  [-0.25e9, 2, '−0.25 s'],
  [-1, 2, '0.00 s'],
])('%d ns to %d decimals reads %s', (ns, decimals, text) => expect(clockText(ns, decimals)).toBe(text));

test('levels that are read in slices equal those that are read at once', () => {
  const samples = Int16Array.from({ length: 5003 }, (_, index) => index * Math.sin(index));
  const [sliced, whole] = [samples, samples.slice()].map((samples) =>
    PlacedTrack.whole({ sampleRateHz: 8000, samples }),
  );
  let slices = 1;
  while (!sliced.readLevels(1000)) slices++;
  expect(slices).toBe(6);
  expect(sliced.readLevels().values).toEqual(whole.readLevels().values);
});
