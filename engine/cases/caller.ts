// The moves that scripts are made of. None of them decides a verdict.
import { type LiveCall, waitUntil } from '../conversation/live-call.ts';
import { awaitGreeting, awaitReply, type Manners, speak } from '../conversation/turns.ts';
import { CallError } from '../errors.ts';
import type { SipLine } from '../lines/sip/line.ts';
import type { SipMessage } from '../sip/message.ts';
import type { Stimulus } from '../stimuli/stimulus.ts';
import { afterMs, msBetween, type Ns } from '../time.ts';
import { MARGIN_MS, REPLY_MS, RESPONSE_MS } from './limits.ts';

/** What the caller says and presses. */
export interface Lines {
  readonly questions: readonly Stimulus[];
  readonly transfer: Stimulus;
  readonly key: string;
}

/** Enough of a sound for the judge to know it for speech. */
const SPEECH_MS = 600;

export class Caller {
  readonly line: SipLine;
  readonly lines: Lines;
  /** What the agent has sent so far. */
  readonly received: readonly SipMessage[];
  readonly #call: LiveCall<SipLine>;
  readonly #manners: Manners;
  #turn = 0;

  constructor(call: LiveCall<SipLine>, lines: Lines, manners: Manners, received: readonly SipMessage[]) {
    this.line = call.line;
    this.lines = lines;
    this.received = received;
    this.#call = call;
    // With no patience at all, an echo would end the wait for a reply.
    this.#manners = { ...manners, patienceMs: manners.quietMs, timeoutMs: REPLY_MS + MARGIN_MS };
  }

  now(): Ns {
    return this.#call.clock.now();
  }

  /** Waits for so long, or until something has happened. */
  pause(forMs: number, happened: () => boolean = () => false): Promise<void> {
    const startNs = this.now();
    return waitUntil(this.#call, () => afterMs(startNs, happened() ? 0 : forMs));
  }

  awaitGreeting(): Promise<void> {
    return awaitGreeting(this.#call, this.#manners);
  }

  /** Waits until the agent has been silent for as long as ends a reply. */
  awaitQuiet(): Promise<void> {
    const { quietMs } = this.#manners;
    return awaitReply(this.#call, afterMs(this.now(), -quietMs), { ...this.#manners, patienceMs: 0, timeoutMs: 0 });
  }

  /** Waits until the agent is well into speaking, or has let a limit pass, and says whether it made any sound. */
  async awaitSpeech(limitMs: number): Promise<boolean> {
    const sinceNs = this.now();
    const { ear } = this.#call;
    let firstNs: Ns | undefined;
    await this.pause(limitMs + SPEECH_MS + MARGIN_MS, () => {
      // The ear joins a quick reply to what was said before it, so its own start of the sound may be too early.
      const heardNs = ear.soundAfter(sinceNs)?.endNs;
      firstNs ??= heardNs;
      return heardNs !== undefined && msBetween(firstNs ?? heardNs, heardNs) > SPEECH_MS;
    });
    return ear.soundAfter(sinceNs) !== undefined;
  }

  /** Speaks a line, by default the next question, and says when it ended. */
  say(stimulus = this.lines.questions[this.#turn % this.lines.questions.length]): Promise<Ns> {
    return speak(this.#call, ++this.#turn, stimulus);
  }

  /** Asks a question, and hears the reply out. */
  async ask(): Promise<void> {
    await awaitReply(this.#call, await this.say(), this.#manners);
  }

  /** Waits for the response to a request, and says whether it was accepted. What went wrong is in the capture. */
  async request(sent: Promise<{ readonly status: number }>): Promise<boolean> {
    let outcome: { status: number } | Error | undefined;
    const keep = (settled: typeof outcome): void => {
      outcome = settled;
    };
    sent.then(keep, keep);
    await this.pause(RESPONSE_MS + MARGIN_MS, () => outcome !== undefined);
    if (!(outcome instanceof Error)) return outcome !== undefined && outcome.status < 300;
    if (outcome instanceof CallError) return false;
    throw outcome;
  }
}
