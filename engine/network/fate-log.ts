// calls/NNNN.network.csv: what a profile did to each RTP packet. It is the truth that calibration holds figures to.
import type { LineContext } from '../lines/line.ts';
import { NS_PER_MS, type Ns } from '../time.ts';
import type { FateListener } from './impairment.ts';

export const FATE_LOG_EXTENSION = 'network.csv';
const HEADER = 'direction,at_ns,delay_ns\n';

/** A lost packet has no delay. */
export function fateLogger({ clock, recorder }: LineContext): FateListener {
  let header = HEADER;
  return (direction, atNs, delayNs) => {
    const row = `${direction},${Math.round(clock.fromHost(atNs))},${delayNs ?? ''}\n`;
    recorder.append(FATE_LOG_EXTENSION, Buffer.from(header + row));
    header = '';
  };
}

export interface Fate {
  readonly direction: 'sent' | 'received';
  /** Its stamp in the capture, or for a lost one, when it entered the network. */
  readonly atNs: Ns;
  /** Undefined if it was lost. */
  readonly delayMs: number | undefined;
}

export function fatesIn(text: string): Fate[] {
  return [...text.matchAll(/^(sent|received),(\d+),(\d*)\r?$/gm)].map(([, direction, atNs, delayNs]) => ({
    direction: direction as Fate['direction'],
    atNs: Number(atNs) as Ns,
    delayMs: delayNs ? Number(delayNs) / NS_PER_MS : undefined,
  }));
}

/** The milliseconds of delay of the packet with this stamp in the capture, or undefined if it was lost. */
export type DelayOf = (direction: Fate['direction'], stampNs: number) => number | undefined;

export function readFateLog(text: string): DelayOf {
  const delaysMs = new Map(fatesIn(text).map(({ direction, atNs, delayMs }) => [`${direction} ${atNs}`, delayMs]));
  return (direction, stampNs) => delaysMs.get(`${direction} ${Math.round(stampNs)}`);
}
