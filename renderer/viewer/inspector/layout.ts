import type { Size } from '../../components/use-size.ts';
import type { CallScene } from './scene.ts';

export interface Band {
  readonly top: number;
  readonly height: number;
}

type BandName = 'ruler' | 'labels' | 'caller' | 'brackets' | 'agent' | 'level' | 'sent' | 'received' | 'signals';

/** The lanes from top to bottom. One that is not shown has no height. */
export type Layout = Readonly<Record<BandName, Band>> & { readonly left: number; readonly width: number };

const GUTTER_PX = 104;
const LOWEST_DBOV = -90;
const LEVEL_PADDING_PX = 8;

export function layoutOf({ width, height }: Size, scene: CallScene, showLevel: boolean): Layout {
  const [sent, received] = scene.packets ? [22, 40] : [0, 0];
  const signals = scene.signals.length > 0 ? 44 : 0;
  const [ruler, labels, brackets] = [22, 30, 42];
  const free = Math.max(90, height - sent - received - signals - ruler - labels - brackets);
  const level = showLevel ? Math.round(free * 0.42) : 0;
  const caller = Math.round((free - level) * 0.44);
  let bottom = 0;
  const band = (height: number): Band => {
    bottom += height;
    return { top: bottom - height, height };
  };
  return {
    ruler: band(ruler),
    labels: band(labels),
    caller: band(caller),
    brackets: band(brackets),
    agent: band(free - level - caller),
    level: band(level),
    sent: band(sent),
    received: band(received),
    signals: band(signals),
    left: GUTTER_PX,
    width: Math.max(1, Math.round(width) - GUTTER_PX),
  };
}

export function inBand({ top, height }: Band, y: number): boolean {
  return y >= top && y < top + height;
}

export function yOfLevel({ top, height }: Band, levelDbov: number): number {
  return top + LEVEL_PADDING_PX + (Math.max(levelDbov, LOWEST_DBOV) / LOWEST_DBOV) * (height - 2 * LEVEL_PADDING_PX);
}

export function levelAtY({ top, height }: Band, y: number): number {
  return LOWEST_DBOV * Math.max(0, Math.min(1, (y - top - LEVEL_PADDING_PX) / (height - 2 * LEVEL_PADDING_PX)));
}
