// calls/NNNN.network.csv: what a profile did to each RTP packet. It is the truth that calibration holds figures to.
import type { LineContext } from '../lines/line.ts';
import { NS_PER_MS } from '../time.ts';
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

/** The milliseconds of delay of the packet with this stamp in the capture, or undefined if it was lost. */
export type DelayOf = (direction: 'sent' | 'received', stampNs: number) => number | undefined;

export function readFateLog(text: string): DelayOf {
  const rows = text.split('\n').map((line) => line.split(','));
  const delaysMs = new Map(
    rows.map(([way, atNs, delayNs]) => [`${way} ${atNs}`, Number.parseInt(delayNs, 10) / NS_PER_MS]),
  );
  return (direction, stampNs) => {
    const delayMs = delaysMs.get(`${direction} ${Math.round(stampNs)}`);
    return Number.isNaN(delayMs) ? undefined : delayMs;
  };
}
