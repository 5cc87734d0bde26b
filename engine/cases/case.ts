import type { CallBehaviour, SipLine } from '../lines/sip/line.ts';
import type { Caller } from './caller.ts';
import type { Judgement } from './judging/judgement.ts';
import type { CaseRecord } from './record.ts';

/** Every INVITE of a case names it in this header, so that the call can be found in the agent's logs. */
export const CASE_HEADER = 'X-Turnscope-Case';

export interface Dialling {
  /** Places a call. `giveUp` cancels it. */
  place(
    behaviour?: CallBehaviour,
    how?: { readonly overTcp?: boolean; readonly giveUp?: AbortSignal },
  ): Promise<SipLine>;
  /** Marks the calls from here on as the control, and says what became of the case's own. */
  beginControl(reason: string): void;
}

/** A scripted call, and a judge that sees nothing but its capture. */
export interface Case {
  readonly name: string;
  /** What the caller does, and what passes. */
  readonly rule: string;
  readonly rfc?: string;
  /** About how long it takes, where that is far longer than the others. */
  readonly lastsS?: number;
  /** Without it, the call is a plain one. */
  dial?(dialling: Dialling): Promise<SipLine>;
  script(caller: Caller): Promise<unknown>;
  judge(call: CaseRecord): Judgement;
}
