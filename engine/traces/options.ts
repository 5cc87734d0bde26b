import * as z from 'zod';

export const traceOptionsSchema = z.object({
  /** The agent's own timeout for a request to a model. A trace does not show retries, so only this can suggest one. */
  retryTimeoutMs: z.number().positive().optional(),
  /** The trace's clock minus the run's, where the turns' own pattern cannot settle it. */
  clockOffsetMs: z.number().optional(),
});
export type TraceOptions = z.output<typeof traceOptionsSchema>;
