import type { ComponentChildren } from 'preact';
import type { CallTracks } from '../../../engine/capture/track.ts';
import { NS_PER_S } from '../../../engine/time.ts';
import { around, clockText } from '../waveform/span.ts';
import type { Marker, Marks, Wait } from './scene.ts';

/** A call, and a turn of it if it has any. */
export interface Place {
  readonly call: number;
  readonly turn?: number;
  /** An instant to look at, in place of a turn. */
  readonly atNs?: number;
}

/** Something to look at in a call: a turn, a barge-in, or what a verdict rests on. */
export interface Exhibit {
  /** The view moves to the exhibit's focus when this changes, and stays put when only its figures do. */
  readonly id: string;
  readonly call: number;
  readonly title: string;
  readonly depthMs: number;
  readonly marks: (tracks: CallTracks) => Marks;
  /** All the call's figures, in order of time. */
  readonly waits: readonly Wait[];
  readonly details: (zoomTo: (instantNs: number) => void) => ComponentChildren;
}

export function withInstant(marks: Marks, atNs: number | undefined): Marks {
  if (atNs === undefined) return marks;
  const here: Marker = { atNs, label: clockText(atNs, 3), colour: 'accent' };
  return { ...marks, focus: around(atNs, 2 * NS_PER_S), markers: [here, ...marks.markers] };
}

/** Ways to other exhibits. One that leads nowhere is undefined. */
export type Steps = Readonly<Record<'previous' | 'next' | 'previousFlagged' | 'nextFlagged', (() => void) | undefined>>;

export function stepsThrough<Item>(
  items: readonly Item[],
  at: number,
  flagged: (item: Item) => boolean,
  open: (item: Item) => void,
): Steps {
  const to = (item: Item | undefined): (() => void) | undefined => (item === undefined ? undefined : () => open(item));
  const [before, after] = [items.slice(0, Math.max(0, at)), items.slice(at + 1)];
  return {
    previous: to(before.at(-1)),
    next: to(after[0]),
    previousFlagged: to(before.findLast(flagged) ?? after.findLast(flagged)),
    nextFlagged: to(after.find(flagged) ?? before.find(flagged)),
  };
}
