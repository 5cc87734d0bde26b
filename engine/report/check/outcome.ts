export type Verdict = 'pass' | 'fail' | 'inconclusive';

/** One limit, judged. All but the verdict is in words. */
export interface LimitOutcome {
  /** The policy's table, such as `latency.clean`. */
  readonly table: string;
  readonly key: string;
  readonly measured: string;
  readonly limit: string;
  readonly verdict: Verdict;
  /** Given wherever the figures alone do not explain the verdict. */
  readonly reason?: string;
}

export interface CheckResult {
  readonly schema: 'turnscope-check/1';
  readonly verdict: Verdict;
  readonly subject: string;
  /** The denominator of each profile. */
  readonly turns: readonly {
    readonly profile: string;
    readonly n_attempted: number;
    readonly n_reported: number;
    readonly n_discarded: number;
  }[];
  readonly limits: readonly LimitOutcome[];
}

/** A limit that the run has no data for is a failure, or leaving data out would pass a build. */
export function noData(table: string, key: string, limit: string, reason: string): LimitOutcome {
  return { table, key, measured: '–', limit, verdict: 'fail', reason };
}

export function worstVerdict(outcomes: readonly LimitOutcome[]): Verdict {
  const found = (['fail', 'inconclusive'] as const).find((verdict) =>
    outcomes.some((each) => each.verdict === verdict),
  );
  return found ?? 'pass';
}
