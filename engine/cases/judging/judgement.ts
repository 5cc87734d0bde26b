// A judge reads as a list of demands. The first that is not met ends it, with the verdict.
import type { Verdict } from '../../report/check/outcome.ts';
import { afterMs, msBetween, type Ns } from '../../time.ts';
import type { CaseRecord, Moment } from '../record.ts';
import { addedMs } from './profile.ts';

const STALLED = 'this host stalled';
/** Stalls void a failure when they come to this long, and to this share of the time that its evidence spans. */
const TELLING_STALL_MS = 500;
const TELLING_STALL_SHARE = 0.25;
const BACKLOG_MS = 100;

type Shown = readonly (Moment | undefined)[];
type Ground = 'does not apply' | 'no reply' | 'no reaction';

export class Judgement {
  readonly verdict: Verdict;
  readonly reason: string;
  readonly moments: readonly Moment[];
  readonly ground: Ground | undefined;

  constructor(verdict: Verdict, reason: string, moments: Shown, ground?: Ground) {
    this.verdict = verdict;
    this.reason = reason;
    this.moments = [...new Set(moments)].filter((moment) => moment !== undefined).sort((a, b) => a.atNs - b.atNs);
    this.ground = ground;
  }
}

export function pass(reason: string, ...moments: Shown): Judgement {
  return new Judgement('pass', reason, moments);
}

export function fail(reason: string, ...moments: Shown): never {
  throw new Judgement('fail', reason, moments);
}

/** Such a failure rests on what the caller sent being heard, so a stall can void it, and so can the run's other calls. */
export function failForSilence(ground: 'no reply' | 'no reaction', reason: string, ...moments: Shown): never {
  throw new Judgement('fail', reason, moments, ground);
}

export function inconclusive(reason: string, ...moments: Shown): never {
  throw new Judgement('inconclusive', reason, moments);
}

export function doesNotApply(reason: string, ...moments: Shown): never {
  throw new Judgement('inconclusive', reason, moments, 'does not apply');
}

/** A host that stood still may have broken up the caller's audio, so the agent is not blamed for silence after it. */
function unlessStalled(call: CaseRecord, judgement: Judgement): Judgement {
  const { verdict, reason, moments, ground } = judgement;
  const firm = verdict === 'inconclusive' ? ground === 'does not apply' : ground === undefined;
  if (firm || reason.includes(STALLED)) return judgement;
  const span = verdict === 'fail' ? moments : [...call.sip.slice(0, 1), { atNs: call.endedNs }];
  const [fromNs, toNs] = [span[0].atNs, span[span.length - 1].atNs];
  const lostMs = stalledMs(call, fromNs, toNs);
  if (lostMs < Math.max(TELLING_STALL_MS, TELLING_STALL_SHARE * msBetween(fromNs, toNs))) return judgement;
  return new Judgement('inconclusive', `${reason} But ${STALLED} for ${spanInWords(lostMs)}.`, moments);
}

export function decide(judge: (call: CaseRecord) => Judgement, call: CaseRecord): Judgement {
  try {
    return unlessStalled(call, judge(call));
  } catch (error) {
    if (error instanceof Judgement) return unlessStalled(call, error);
    throw error;
  }
}

/** Such as `500 ms` or `2.5 s`. */
export function spanInWords(ms: number): string {
  return Math.abs(ms) < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(2))} s`;
}

export function between(from: Moment, to: Moment): string {
  return spanInWords(msBetween(from.atNs, to.atNs));
}

export function deadline(start: Moment, limitMs: number): Moment {
  return { atNs: afterMs(start.atNs, limitMs), label: `${spanInWords(limitMs)} limit` };
}

function stalledMs({ stalls }: CaseRecord, fromNs: Ns, toNs: Ns): number {
  return stalls
    .filter(({ startNs, endNs }) => endNs > fromNs && startNs < toNs)
    .reduce((sum, { startNs, endNs }) => sum + msBetween(startNs, endNs), 0);
}

/** Demands that what happened was in time. `what` reads on with "3 s after", as in "It hung up". */
export function inTime(call: CaseRecord, start: Moment, event: Moment, limitMs: number, what: string): void {
  const overMs = msBetween(start.atNs, event.atNs) - limitMs;
  if (overMs <= 0) {
    // A message that came during a stall was stamped after it.
    const lateMs = start.from === 'agent' ? stalledMs(call, afterMs(start.atNs, -BACKLOG_MS), start.atNs) : 0;
    const reason = `It cannot be timed from the ${start.label}, as ${STALLED} there for ${spanInWords(lateMs)}.`;
    if (overMs + lateMs > 0) inconclusive(reason, start, event);
    return;
  }
  const words = `${what} ${between(start, event)} after the ${start.label}. The limit is ${spanInWords(limitMs)}`;
  const shown = [start, deadline(start, limitMs), event];
  const lostMs = stalledMs(call, start.atNs, event.atNs);
  if (lostMs >= overMs) inconclusive(`${words}, but ${STALLED} for ${spanInWords(lostMs)}.`, ...shown);
  const networkMs = addedMs(call, start, event);
  if (lostMs + networkMs >= overMs)
    inconclusive(`${words}, but the network profile added up to ${spanInWords(networkMs)}.`, ...shown);
  fail(`${words}.`, ...shown);
}

export function cutShort(call: CaseRecord, before: string, ...moments: Shown): never {
  inconclusive(`The call ended before ${before}. ${call.failure ?? ''}`.trim(), ...moments);
}

/** Fails for something that never came, provided that the caller waited for it, and was awake. */
export function neverCame(call: CaseRecord, start: Moment, limitMs: number, reason: string): never {
  const limit = deadline(start, limitMs);
  if (call.endedNs < limit.atNs) cutShort(call, `${spanInWords(limitMs)} had passed since the ${start.label}`, start);
  const lostMs = stalledMs(call, start.atNs, call.endedNs);
  if (msBetween(limit.atNs, call.endedNs) < lostMs && lostMs >= TELLING_STALL_SHARE * limitMs)
    inconclusive(`${reason} But ${STALLED} for ${spanInWords(lostMs)}.`, start, limit);
  fail(reason, start, limit);
}
