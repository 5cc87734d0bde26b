import { useEffect, useRef, useState } from 'preact/hooks';
import type { Audio } from '../../../engine/audio/audio.ts';
import { FULL_SCALE } from './draw-wave.ts';

export interface Player {
  /** How far the sound has got, or undefined while there is none. */
  readonly positionMs: number | undefined;
  /** Plays one channel, or several mixed, in place of whatever was playing. */
  readonly play: (...channels: readonly Audio[]) => void;
  readonly stop: () => void;
}

function sourceOf(context: AudioContext, { samples, sampleRateHz }: Audio): AudioBufferSourceNode {
  const buffer = context.createBuffer(1, Math.max(1, samples.length), sampleRateHz);
  const floats = buffer.getChannelData(0);
  for (let index = 0; index < samples.length; index++) floats[index] = samples[index] / FULL_SCALE;
  return new AudioBufferSourceNode(context, { buffer });
}

export function usePlayer(): Player {
  const [positionMs, setPositionMs] = useState<number>();
  const playing = useRef<AudioContext>(undefined);

  function stop(): void {
    void playing.current?.close();
    playing.current = undefined;
    setPositionMs(undefined);
  }

  function play(...channels: readonly Audio[]): void {
    stop();
    const context = new AudioContext();
    const sources = channels.map((channel) => sourceOf(context, channel));
    const lengthS = Math.max(...sources.map(({ buffer }) => buffer?.duration ?? 0));
    const startS = context.currentTime;
    for (const source of sources) {
      source.connect(context.destination);
      source.start(startS);
    }
    playing.current = context;
    (function follow(): void {
      if (playing.current !== context) return;
      const heardS = Math.max(0, context.currentTime - startS - context.outputLatency);
      if (heardS >= lengthS) stop();
      else setPositionMs(heardS * 1000);
      requestAnimationFrame(follow);
    })();
  }

  useEffect(() => stop, []);
  return { positionMs, play, stop };
}
