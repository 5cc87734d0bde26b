// The stretch of time in view, and how it moves.
import { NS_PER_MS, NS_PER_S } from '../../../engine/time.ts';

export interface Span {
  readonly fromNs: number;
  readonly toNs: number;
}

/** Four samples at the telephone's rate. */
const NARROWEST_NS = NS_PER_MS / 2;

export function lengthNs({ fromNs, toNs }: Span): number {
  return toNs - fromNs;
}

export function around(centreNs: number, widthNs: number): Span {
  return { fromNs: centreNs - widthNs / 2, toNs: centreNs + widthNs / 2 };
}

/** Holds every instant, with a margin on both sides as a share of their spread. */
export function spanning(instantsNs: readonly number[], margin = 0): Span {
  const [fromNs, toNs] = [Math.min(...instantsNs), Math.max(...instantsNs)];
  return around((fromNs + toNs) / 2, (toNs - fromNs) * (1 + 2 * margin));
}

export function holds({ fromNs, toNs }: Span, instantNs: number): boolean {
  return instantNs >= fromNs && instantNs <= toNs;
}

export function instantAt(span: Span, share: number): number {
  return span.fromNs + share * lengthNs(span);
}

export function shareOf(span: Span, instantNs: number): number {
  return (instantNs - span.fromNs) / lengthNs(span);
}

function allowedNs(widthNs: number, limits: Span): number {
  return Math.max(NARROWEST_NS, Math.min(widthNs, lengthNs(limits)));
}

export function within(span: Span, limits: Span): Span {
  const widthNs = allowedNs(lengthNs(span), limits);
  const fromNs = Math.max(limits.fromNs, Math.min(instantAt(span, 0.5) - widthNs / 2, limits.toNs - widthNs));
  return { fromNs, toNs: fromNs + widthNs };
}

/** The instant at `share` of the width stays where it is. A factor under 1 zooms in. */
export function zoomed(span: Span, factor: number, share: number, limits: Span): Span {
  const widthNs = allowedNs(lengthNs(span) * factor, limits);
  const fromNs = instantAt(span, share) - share * widthNs;
  return within({ fromNs, toNs: fromNs + widthNs }, limits);
}

export function panned(span: Span, share: number, limits: Span): Span {
  return within({ fromNs: instantAt(span, share), toNs: instantAt(span, 1 + share) }, limits);
}

/** The wheel zooms about the pointer; sideways, or with Shift, it pans. */
export function wheeled(span: Span, wheel: WheelEvent, share: number, limits: Span): Span {
  const { deltaX, deltaY, shiftKey, ctrlKey } = wheel;
  if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) return panned(span, (deltaX || deltaY) / 1000, limits);
  // A pinch comes as a wheel with Control, in smaller steps.
  return zoomed(span, 2 ** Math.max(-1, Math.min(1, deltaY / (ctrlKey ? 60 : 220))), share, limits);
}

/** A step on the way between two views. The width changes geometrically, about one fixed instant. */
export function between(from: Span, to: Span, progress: number): Span {
  const [start, end] = [lengthNs(from), lengthNs(to)];
  const widthNs = start * (end / start) ** progress;
  const moved = Math.abs(end / start - 1) < 1e-6 ? progress : (widthNs - start) / (end - start);
  return around(instantAt(from, 0.5) + moved * (instantAt(to, 0.5) - instantAt(from, 0.5)), widthNs);
}

/** Seconds, with minutes from the first on. */
export function clockText(instantNs: number, decimals: number): string {
  const seconds = Number((Math.abs(instantNs) / NS_PER_S).toFixed(decimals));
  const sign = instantNs < 0 && seconds > 0 ? '−' : '';
  if (seconds < 60) return `${sign}${seconds.toFixed(decimals)} s`;
  return `${sign}${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, '0')}`;
}

const STEPS_NS = [
  ...[1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9].flatMap((power) => [power, 2 * power, 5 * power]),
  ...[10, 30, 60, 120, 300, 600, 1800, 3600].map((seconds) => seconds * NS_PER_S),
];

/** At most about `count` round instants. */
export function ticksIn(span: Span, count: number): { atNs: number; text: string }[] {
  const leastNs = lengthNs(span) / Math.max(1, count);
  const stepNs = STEPS_NS.find((step) => step >= leastNs) ?? Math.ceil(leastNs / 3600e9) * 3600e9;
  const decimals = Math.max(0, 9 - Math.floor(Math.log10(stepNs)));
  const first = Math.ceil(span.fromNs / stepNs);
  return Array.from({ length: Math.floor(span.toNs / stepNs) - first + 1 }, (_, index) => {
    const atNs = (first + index) * stepNs;
    return { atNs, text: clockText(atNs, decimals) };
  });
}
