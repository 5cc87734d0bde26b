/** One line of the benchmark's table. */
export interface Row {
  readonly measure: string;
  readonly goal: string;
  readonly figure: string;
  /** A peer in the same run, or a stated baseline. A peer's published figure is marked as published. */
  readonly baseline: string;
  readonly met: boolean;
}

/** Each *.bench.ts runs alone in its own process, and hands its rows to the runner through this. */
export function report(row: Row): void {
  process.stdout.write(`${JSON.stringify(row)}\n`);
}
