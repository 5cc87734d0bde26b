import type { TurnOutcome } from '../../../engine/analysis/turn.ts';
import type { CaseVerdict } from '../../../engine/cases/schema.ts';
import { NS_PER_MS } from '../../../engine/time.ts';
import type { RunEvent } from '../../../main/jobs/call-events.ts';
import { SoundHistory } from './sound-history.ts';

export interface LiveTurn {
  readonly outcome: TurnOutcome;
  readonly upperBound: boolean;
}

type CallState = Extract<RunEvent, { type: 'state' }>;

const STATE_WORDS = {
  dialling: 'Dialling',
  answered: 'Answered',
  speaking: 'Speaking',
  listening: 'Listening',
  ended: 'Ended',
};
/** The view trails the newest sound by this much, so that it scrolls evenly although sound comes in batches. */
const TRAIL_MS = 80;

/** All that a run has said so far. Events change it in place, and the view reads it once a frame. */
export class LiveRun {
  phase = 'Starting';
  turns: readonly LiveTurn[] = [];
  /** Of a run of cases, which has no turns. */
  verdicts: readonly CaseVerdict[] | undefined;
  /** Undefined until there is something to count. */
  progress: { done: number; readonly total: number; readonly of: 'turns' | 'cases' } | undefined;
  /** Whether the calls have begun. */
  isCalling = false;
  /** Each text once, however many calls said it. */
  readonly remarks = new Map<string, 'muted' | 'bad'>();
  readonly sound = { caller: new SoundHistory(), agent: new SoundHistory() };
  readonly #calls = new Map<number, CallState>();
  #plannedCalls = 1;
  readonly #words = { ...STATE_WORDS };
  /** The call that is being heard. */
  heardCall: number | undefined;
  /** The run's clock, less the page's. */
  #offsetMs: number | undefined;

  nowMs(): number {
    return this.#offsetMs === undefined ? 0 : performance.now() + this.#offsetMs - TRAIL_MS;
  }

  hear(event: RunEvent): void {
    if (event.type === 'sound') this.#addSound(event);
    else if (event.type === 'state') this.#setState(event);
    else if (event.type === 'turn') this.turns = [event, ...this.turns];
    else if (event.type === 'verdict') this.verdicts = [event.verdict, ...(this.verdicts ?? [])];
    else if (event.type === 'swept') this.progress = { done: event.done, total: event.total, of: 'turns' };
    else if (event.type === 'waiting') this.#words.dialling = `Waiting at ${event.address}`;
    else if (event.type === 'remark') this.remarks.set(event.text, 'muted');
    else if (event.type === 'calibrating') this.phase = 'Calibrating this host first';
    else if (event.type === 'analysing') this.phase = 'Analysing';
    else if (event.type === 'started') this.#start(event);
    if (this.isCalling && this.progress) this.progress.done = (this.verdicts ?? this.turns).length;
  }

  #start({ calls, turns }: Extract<RunEvent, { type: 'started' }>): void {
    this.phase = 'Calling';
    this.isCalling = true;
    this.#plannedCalls = calls;
    this.verdicts = turns > 0 ? undefined : [];
    this.progress = { done: 0, total: calls * (turns || 1), of: turns > 0 ? 'turns' : 'cases' };
  }

  #addSound({ side, audio, atNs, call }: Extract<RunEvent, { type: 'sound' }>): void {
    const atMs = atNs / NS_PER_MS;
    this.heardCall = call;
    this.sound[side].add(audio, atMs, side === 'agent');
    // The least delayed arrival is the best reading of the run's clock. The caller's sound is announced early.
    const offsetMs = atMs - performance.now();
    if (this.#offsetMs === undefined || (side === 'agent' && offsetMs > this.#offsetMs)) this.#offsetMs = offsetMs;
  }

  #setState(event: CallState): void {
    if (event.state === 'ended') this.#calls.delete(event.call);
    else this.#calls.set(event.call, event);
    if (event.state === 'ended' && event.failure) this.remarks.set(event.failure, 'bad');
    const [shown = event] = this.#calls.values();
    const turn = 'turn' in shown ? `, turn ${shown.turn}` : '';
    const others = this.#calls.size > 1 ? ` (${this.#calls.size} calls at once)` : '';
    this.phase = `${this.#words[shown.state]}: call ${shown.call} of ${this.#plannedCalls}${turn}${others}`;
  }
}
