/** How the terminal and the window both drive a job. Options, events and results are plain data. */
export interface JobControl<Event> {
  /** Asks the job to stop. One that has results so far still returns them. */
  readonly signal: AbortSignal;
  progress(event: Event): void;
}

export type Job<Options, Event, Result> = (options: Options, control: JobControl<Event>) => Promise<Result>;
