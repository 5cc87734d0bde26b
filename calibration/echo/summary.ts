// What the round trip of a path says, for the terminal, the window and a later run's report.
import { type Block, facts, text, title } from '../../engine/report/document.ts';
import { counted, dateAndTime, milliseconds } from '../../engine/report/words.ts';
import type { EchoPath } from './record.ts';

export function echoSummary({
  target,
  round_trip_ms,
  spread_ms,
  repeats_ms,
  bound,
  uncharacterised,
}: EchoPath): Block[] {
  const returned = repeats_ms.filter((ms) => ms !== null).length;
  return [
    title(`The path to ${target}`),
    ...facts([
      ['Round trip', milliseconds(round_trip_ms, bound, 2), 'strong'],
      [
        'Spread',
        `${milliseconds(spread_ms, 'estimate', 2)} over ${returned} of ${counted(repeats_ms.length, 'marker')}`,
      ],
    ]),
    text("The echo service's own buffering is part of it.", 'quiet'),
    ...(uncharacterised ? [text(uncharacterised, 'caution')] : []),
  ];
}

export function markerLine({ repeat, round_trip_ms: ms }: { repeat: number; round_trip_ms: number | null }): string {
  return `Marker ${repeat}: ${ms === null ? 'not heard whole' : milliseconds(ms, 'estimate', 2)}`;
}

export function pathNote({ target, round_trip_ms, bound, measured_unix_ms }: EchoPath): string {
  const echo = `An echo from ${target} took ${milliseconds(round_trip_ms, bound)} on ${dateAndTime(measured_unix_ms)}.`;
  return `${echo} Any path that the agent shares with it lies inside these figures, and is not subtracted.`;
}
