import { WINDOW_MS } from '../../../engine/analysis/envelope.ts';
import { SILENCE_DBOV } from '../../../engine/analysis/levels.ts';
import { VARIANT_NAMES, type VariantName } from '../../../engine/analysis/settings.ts';
import { FINE_WINDOW_MS } from '../../../engine/analysis/sounds.ts';
import { type Colour, translucent } from '../../components/palette.ts';
import { levelText } from '../text.ts';
import { fillSkyline } from '../waveform/columns.ts';
import { clipped, showsSamples, traceSamples } from '../waveform/draw-wave.ts';
import { LEVEL_STEPS_PER_DB, type PlacedTrack } from '../waveform/placed-track.ts';
import { type Band, yOfLevel } from './layout.ts';
import { across, heading, type Lane, line, tag, write } from './pen.ts';
import type { Marks } from './scene.ts';
import { spread } from './spread.ts';

export const VARIANT_COLOURS = { sensitive: 'series-3', headline: 'text', strict: 'series-5' } as const;
const LABEL_PX = 14;

function traceLevel(lane: Lane, track: PlacedTrack, windowMs: number): void {
  clipped(lane, () =>
    traceSamples(lane, track, (sample) => yOfLevel(lane, track.levelDbovAt(sample, windowMs)), false),
  );
}

function drawCurve(lane: Lane, track: PlacedTrack, colour: 'caller' | 'agent'): void {
  const { context, palette, left } = lane;
  if (showsSamples(lane, track)) {
    context.strokeStyle = translucent(palette[colour], 0.4);
    traceLevel(lane, track, WINDOW_MS);
    context.strokeStyle = palette[colour];
    traceLevel(lane, track, FINE_WINDOW_MS);
    return;
  }
  const bottom = Math.round(yOfLevel(lane, -Infinity)) + 1;
  context.fillStyle = translucent(palette[colour], colour === 'agent' ? 0.42 : 0.24);
  const heights = track.levels(lane.span, lane.width);
  for (let column = 0; column < heights.length; column++) {
    const levelDbov = heights[column] / LEVEL_STEPS_PER_DB;
    heights[column] = levelDbov < SILENCE_DBOV ? 0 : bottom - Math.round(yOfLevel(lane, levelDbov));
  }
  fillSkyline(context, left, bottom, heights);
}

type Levels = NonNullable<Marks['levels']>;

interface LevelLine {
  readonly variant?: VariantName;
  readonly text: string;
  readonly colour: Colour;
  readonly centre: number;
  /** The middle of its label in the gutter. */
  readonly labelY: number;
}

/** The thresholds and the noise floor, from the top down. */
export function levelLines(band: Band, { floorDbov, thresholdsDbov }: Levels): LevelLine[] {
  const lineAt = (dbov: number, name: string, colour: Colour, variant?: VariantName): Omit<LevelLine, 'labelY'> => ({
    variant,
    colour,
    text: dbov > SILENCE_DBOV ? `${name} ${levelText(dbov)}` : 'digital silence',
    centre: yOfLevel(band, dbov),
  });
  const lines = [
    ...VARIANT_NAMES.map((name) => lineAt(thresholdsDbov[name], name, VARIANT_COLOURS[name], name)),
    ...(floorDbov === undefined ? [] : [lineAt(floorDbov, 'floor', 'muted')]),
  ].sort((a, b) => a.centre - b.centre);
  const tops = spread(
    lines.map(({ centre }) => ({ centre, size: LABEL_PX })),
    band.top + 19,
    band.top + band.height,
  );
  return lines.map((each, index) => ({ ...each, labelY: tops[index] + LABEL_PX / 2 }));
}

export function drawLevel(lane: Lane, caller: PlacedTrack, agent: PlacedTrack, levels: Levels | undefined): void {
  const lines = levels ? levelLines(lane, levels) : [];
  const labelX = lane.left - 12;
  heading(lane, 'Level, dBov');
  for (const levelDbov of [-20, -40, -60, -80]) {
    const y = yOfLevel(lane, levelDbov);
    across(lane, y, 'grid');
    if (lines.every(({ labelY }) => Math.abs(labelY - y) > 12))
      write(lane, `−${-levelDbov}`, labelX, y, 'muted', 'right');
  }
  drawCurve(lane, caller, 'caller');
  drawCurve(lane, agent, 'agent');
  for (const { variant, text, colour, centre, labelY } of lines) {
    across(lane, centre, colour, variant !== 'headline');
    line(lane, colour, [labelX + 3, labelY], [lane.left, centre]);
    write(lane, text, labelX, labelY, colour, 'right');
  }
  if (showsSamples(lane, agent)) {
    tag(lane, `Strong: ${FINE_WINDOW_MS} ms RMS. Faint: ${WINDOW_MS} ms RMS.`, lane.left + 2, lane.top + 11, 'muted');
  }
}
