import { WINDOW_MS } from '../../../engine/analysis/envelope.ts';
import { SILENCE_DBOV } from '../../../engine/analysis/levels.ts';
import { VARIANT_NAMES } from '../../../engine/analysis/settings.ts';
import { FINE_WINDOW_MS } from '../../../engine/analysis/sounds.ts';
import { translucent } from '../../components/palette.ts';
import { levelText } from '../text.ts';
import { clipped, showsSamples, traceSamples } from '../waveform/draw-wave.ts';
import type { PlacedTrack } from '../waveform/placed-track.ts';
import { yOfLevel } from './layout.ts';
import { across, heading, type Lane, line, tag, tagWidth, write } from './pen.ts';
import type { Marks } from './scene.ts';
import { spread } from './spread.ts';

export const VARIANT_COLOURS = { sensitive: 'series-3', headline: 'text', strict: 'series-5' } as const;
const LABEL_PX = 16;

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
  for (const [column, levelDbov] of track.levelsDbov(lane.span, lane.width).entries()) {
    const y = Math.round(yOfLevel(lane, levelDbov));
    if (levelDbov > -Infinity) context.fillRect(left + column, y, 1, bottom - y);
  }
}

function drawThresholds(lane: Lane, { floorDbov, thresholdsDbov }: NonNullable<Marks['levels']>): void {
  const levels = [
    ...VARIANT_NAMES.map((name) => ({ name, dbov: thresholdsDbov[name], colour: VARIANT_COLOURS[name] })),
    ...(floorDbov === undefined ? [] : [{ name: 'noise floor', dbov: floorDbov, colour: 'muted' as const }]),
  ]
    .map((level) => ({ ...level, centre: yOfLevel(lane, level.dbov), size: LABEL_PX }))
    .sort((a, b) => a.centre - b.centre);
  const tops = spread(levels, lane.top + 1, lane.top + lane.height);
  const texts = levels.map(({ name, dbov }) =>
    dbov > SILENCE_DBOV ? `${name} ${levelText(dbov)}` : 'digital silence',
  );
  const x = lane.left + lane.width - Math.max(...texts.map((text) => tagWidth(lane, text))) - 4;
  for (const [index, { name, centre, colour }] of levels.entries()) {
    const y = tops[index] + LABEL_PX / 2;
    across({ ...lane, width: x - lane.left - 12 }, centre, colour, name === 'headline' ? [] : [4, 3]);
    line(
      lane,
      [
        [x - 12, centre],
        [x, y],
      ],
      colour,
    );
    tag(lane, texts[index], x, y, colour);
  }
}

export function drawLevel(lane: Lane, caller: PlacedTrack, agent: PlacedTrack, levels: Marks['levels']): void {
  heading(lane, 'Level, dBov');
  for (const levelDbov of [-20, -40, -60, -80]) {
    across(lane, yOfLevel(lane, levelDbov), 'grid');
    write(lane, `−${-levelDbov}`, lane.left - 5, yOfLevel(lane, levelDbov), 'muted', 'right');
  }
  drawCurve(lane, caller, 'caller');
  drawCurve(lane, agent, 'agent');
  if (showsSamples(lane, agent)) {
    const key = `Faint: ${WINDOW_MS} ms RMS, which finds a sound. Strong: ${FINE_WINDOW_MS} ms RMS, which finds its first sample.`;
    tag(lane, key, lane.left + 2, lane.top + 11, 'muted');
  }
  if (levels) drawThresholds(lane, levels);
}
