// Settles which end of a call is the caller.
import type { Choices } from '../choices.ts';
import { plainAddress } from '../pcap/datagrams.ts';
import type { Refusal } from '../source.ts';
import type { CallFacts, End } from './file.ts';

export type Casting =
  | { readonly swapped: boolean; readonly agent: End; readonly words: string }
  | (Pick<Refusal, 'callers'> & { readonly why: string });

export function namesEnd(given: string | undefined, { names }: End): boolean {
  const spelt = given
    ?.toLowerCase()
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/(?<=^\[).*(?=\]:)/, plainAddress);
  return spelt !== undefined && names.includes(plainAddress(spelt));
}

export function castingOf({ ends, basis }: CallFacts, { caller, swap = false }: Choices): Casting {
  const cast = (second: boolean, why: string): Casting => {
    const swapped = second !== swap;
    return {
      swapped,
      agent: ends[swapped ? 0 : 1],
      words: `${ends[swapped ? 1 : 0].label}, ${swap ? 'swapped by the user' : why}`,
    };
  };
  const [first, second] = ends.map((end) => namesEnd(caller, end));
  if (first !== second) return cast(second, 'named by the user');
  if (basis && (caller === undefined || first)) return cast(false, basis);
  const callers = ends.map(
    ({ names }, index) => names.find((name) => !ends[1 - index].names.includes(name)) ?? names[0],
  );
  const why = caller === undefined || first ? 'Nothing in it says who the caller is.' : `It has no end at ${caller}.`;
  return { callers, why: `${why} Add --caller ${callers[0]} or --caller ${callers[1]}.` };
}
