import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { FULL_SCALE } from '../../../engine/audio/audio.ts';
import { capitalised, milliseconds } from '../../../engine/report/words.ts';
import { NS_PER_MS } from '../../../engine/time.ts';
import { Meter } from '../../app/meter.tsx';
import { Canvas, type Surface } from '../../components/canvas.tsx';
import type { LiveRun } from './live-run.ts';
import { COLUMN_MS } from './sound-history.ts';

const SIDES = ['caller', 'agent'] as const;
const SPAN_MS = 12_000;
/** Without a GPU each frame costs processor time that the calls may need. */
const FRAME_MS = 50;
const RECENT_TURNS = 200;

function drawSide({ context, palette, width, height }: Surface, run: LiveRun, side: 'caller' | 'agent'): void {
  const columnsPerPixel = Math.max(1, Math.round(SPAN_MS / COLUMN_MS / width));
  const pixelMs = columnsPerPixel * COLUMN_MS;
  const firstPixel = Math.floor(run.nowMs() / pixelMs) - Math.floor(width);
  const xOf = (ms: number): number => Math.round(ms / pixelMs - firstPixel);

  for (let second = Math.ceil((firstPixel * pixelMs) / 1000); xOf(second * 1000) < width; second++) {
    context.fillStyle = palette.grid;
    context.fillRect(xOf(second * 1000), 0, 1, height);
    context.fillStyle = palette.muted;
    if (side === 'agent' && second > 0) context.fillText(`${second} s`, xOf(second * 1000) + 4, height - 9);
  }
  for (const { outcome, upperBound } of run.turns.slice(0, RECENT_TURNS)) {
    if (outcome.status !== 'reported' || outcome.call !== run.heardCall) continue;
    const [from, to] = [outcome.question.t0Ns, outcome.t1Ns].map((ns) => xOf(ns / NS_PER_MS));
    context.fillStyle = palette.selected;
    context.fillRect(from, 0, to - from, height);
    context.fillStyle = palette.text;
    if (side === 'caller')
      context.fillText(milliseconds(outcome.figure.ingressMs, upperBound ? 'upper-bound' : 'estimate'), from + 4, 12);
  }
  context.fillStyle = palette[side];
  for (let x = 0; x < width; x++) {
    let peak = 0;
    for (let step = 0; step < columnsPerPixel; step++) {
      peak = Math.max(peak, run.sound[side].peak((firstPixel + x) * columnsPerPixel + step));
    }
    const size = Math.max(1, Math.min(1, (1.5 * peak) / FULL_SCALE) * height);
    context.fillRect(x, Math.round((height - size) / 2), 1, size);
  }
}

/** Both sides of the call that is being heard, scrolling, with their levels. */
export function LiveScope({ run, moving }: { run: LiveRun; moving: boolean }): JSX.Element {
  const [, setFrame] = useState(0);
  useEffect(() => {
    const timer = moving ? setInterval(() => setFrame((frame) => frame + 1), FRAME_MS) : undefined;
    return () => clearInterval(timer);
  }, [moving]);
  return (
    <div class="live-scope">
      {SIDES.map((side) => (
        <div key={side} class="lane">
          <div class="stack">
            <h2>{capitalised(side)}</h2>
            <Meter label={capitalised(side)} levelDbov={run.sound[side].levelDbov(run.nowMs())} />
          </div>
          <Canvas class="grow" label={`The ${side}'s sound, live`} draw={(surface) => drawSide(surface, run, side)} />
        </div>
      ))}
    </div>
  );
}
