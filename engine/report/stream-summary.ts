// What the agent's streams of packets were like, over all the calls of a report.
import type { StreamFindings } from '../capture/findings-schema.ts';
import { type Block, facts } from './document.ts';
import type { Report } from './schema.ts';
import { counted, milliseconds } from './words.ts';

export function streamSummary({ calls }: Report): Block[] {
  const streams = calls.flatMap(({ findings }) => findings ?? []);
  if (streams.length === 0) return [];
  const sum = (value: (stream: StreamFindings) => number): number =>
    streams.reduce((total, stream) => total + value(stream), 0);
  const most = (values: (stream: StreamFindings) => number | number[]): number =>
    streams.flatMap(values).reduce((a, b) => Math.max(a, b), 0);
  const whenAny = (count: number, words: (count: number) => string): string | undefined =>
    count > 0 ? words(count) : undefined;
  const [packets, lost] = [sum((stream) => stream.packets), sum((stream) => stream.lost)];
  const loss =
    lost > 0
      ? `${lost} lost (${((100 * lost) / (packets + lost)).toFixed(1)}%, at most ${most((stream) => stream.longest_loss)} in a row)`
      : 'none lost';
  const slipMs = most(({ slips }) => slips.map(({ by_ms }) => by_ms));
  const aheadMs = most(({ bursts }) => bursts.map(({ ahead_ms }) => ahead_ms));
  return facts([
    ['Packets', `${packets} received, ${loss}, ${sum((stream) => stream.reordered) || 'none'} out of order`],
    [
      'Jitter',
      `At most ${milliseconds(most(({ jitter_ms }) => jitter_ms.max))}. A buffer of ${milliseconds(most((stream) => stream.least_buffer_ms))} plays it with no gap.`,
    ],
    [
      'Slips',
      whenAny(
        sum(({ slips }) => slips.length),
        (count) => `It fell behind its own timestamps ${counted(count, 'time')}, by up to ${milliseconds(slipMs)}.`,
      ),
      'caution',
    ],
    [
      'Bursts',
      whenAny(
        sum(({ bursts }) => bursts.length),
        (count) => `It ran ahead of real time ${counted(count, 'time')}, by up to ${milliseconds(aheadMs)}.`,
      ),
    ],
    [
      'Clock breaks',
      whenAny(
        sum((stream) => stream.clock_breaks),
        (count) => `Its timestamps broke, or its source changed, ${counted(count, 'time')}.`,
      ),
    ],
    [
      'Cut off',
      whenAny(
        sum(({ cut_offs }) => cut_offs.length),
        (count) => `Loud speech stopped dead ${counted(count, 'time')}, as when a caller cuts in or audio is dropped.`,
      ),
    ],
  ]);
}
