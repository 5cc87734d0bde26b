// What UDP needs and sip.js lacks: timers A, E and G, and the ACK that a repeated refusal gets (RFC 3261 §17).
import { branchOf, type SipMessage } from './message.ts';

export const T1_MS = 500;
const T2_MS = 4000;
export const TRANSACTION_MS = 64 * T1_MS;

export class Retransmitter {
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #acks = new Map<string, () => void>();

  /** `again` sends the message once more. */
  sent(message: SipMessage, again: () => void): void {
    const branch = branchOf(message);
    const invite = message.method === 'INVITE';
    if (message.kind === 'response') {
      if (invite && message.status >= 300) this.#repeat(`${branch} ACK`, again, T2_MS);
    } else if (message.method === 'ACK') this.#acks.set(branch, again);
    else this.#repeat(`${branch} ${message.method}`, again, invite ? TRANSACTION_MS : T2_MS);
  }

  received(message: SipMessage): void {
    const branch = branchOf(message);
    const invite = message.method === 'INVITE';
    const settles = message.kind === 'request' ? message.method === 'ACK' : invite || message.status >= 200;
    if (settles) clearTimeout(this.#timers.get(`${branch} ${message.method}`));
    if (message.kind === 'response' && invite && message.status >= 300) this.#acks.get(branch)?.();
  }

  stop(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #repeat(key: string, again: () => void, longestMs: number): void {
    const after = (waitMs: number, elapsedMs: number): void => {
      const repeat = (): void => {
        after(Math.min(2 * waitMs, longestMs), elapsedMs + waitMs);
        again();
      };
      if (elapsedMs + waitMs < TRANSACTION_MS) this.#timers.set(key, setTimeout(repeat, waitMs));
    };
    if (!this.#timers.has(key)) after(T1_MS, 0);
  }
}
