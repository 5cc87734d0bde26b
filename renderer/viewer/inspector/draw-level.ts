import { VARIANT_NAMES } from '../../../engine/analysis/settings.ts';
import { type Colour, translucent } from '../../components/palette.ts';
import { levelText } from '../text.ts';
import { clipped, showsSamples, traceSamples } from '../waveform/draw-wave.ts';
import type { PlacedTrack } from '../waveform/placed-track.ts';
import { yOfLevel } from './layout.ts';
import { across, heading, type Lane, line, tag, tagWidth, write } from './pen.ts';
import type { Marks } from './scene.ts';
import { spread } from './spread.ts';

export const VARIANT_COLOURS = { sensitive: 'series-3', headline: 'text', strict: 'series-5' } as const;
const LABEL_PX = 16;

function drawCurve(lane: Lane, track: PlacedTrack, colour: Colour): void {
  const { context, palette, left, top, height } = lane;
  context.strokeStyle = palette[colour];
  if (showsSamples(lane, track)) {
    clipped(lane, () => traceSamples(lane, track, (sample) => yOfLevel(lane, track.levelDbovAt(sample)), false));
    return;
  }
  context.fillStyle = translucent(palette[colour], colour === 'agent' ? 0.55 : 0.22);
  for (const [column, levelDbov] of track.levelsDbov(lane.span, lane.width).entries()) {
    const y = Math.round(yOfLevel(lane, levelDbov));
    if (levelDbov > -Infinity) context.fillRect(left + column, y, 1, top + height - y);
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
  const texts = levels.map(({ name, dbov }) => `${name} ${levelText(dbov)}`);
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
  heading(lane, 'Level', 'dBov');
  for (const levelDbov of [-20, -40, -60, -80]) {
    across(lane, yOfLevel(lane, levelDbov), 'grid');
    write(lane, `−${-levelDbov}`, lane.left - 5, yOfLevel(lane, levelDbov), 'muted', 'right');
  }
  drawCurve(lane, caller, 'caller');
  drawCurve(lane, agent, 'agent');
  if (levels) drawThresholds(lane, levels);
}
