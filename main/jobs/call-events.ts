import type { TurnOutcome } from '../../engine/analysis/turn.ts';
import type { CaseVerdict } from '../../engine/cases/schema.ts';
import type { CallNews } from '../../engine/conversation/live-call.ts';

/** The progress of a run of calls. `sound` comes only with the `monitor` option, and for one call at a time. */
export type RunEvent =
  | { readonly type: 'calibrating'; readonly conditions: string }
  /** Turns of that calibration's sweep. */
  | { readonly type: 'swept'; readonly done: number; readonly total: number }
  /** The agent is to call this address, so nothing is dialled. */
  | { readonly type: 'waiting'; readonly address: string }
  | { readonly type: 'remark'; readonly text: string }
  | {
      readonly type: 'started';
      readonly folder: string;
      readonly target: string;
      readonly calls: number;
      readonly turns: number;
    }
  | (Exclude<CallNews, { type: 'turn-ended' }> & { readonly call: number })
  /** `upperBound` says whether the figure shows as "≤". */
  | { readonly type: 'turn'; readonly outcome: TurnOutcome; readonly upperBound: boolean }
  | { readonly type: 'verdict'; readonly verdict: CaseVerdict }
  | { readonly type: 'analysing' };
