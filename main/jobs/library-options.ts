import * as z from 'zod';

export const keepDaysSchema = z.int().min(1).max(36_500);

export const expiredOptionsSchema = z.object({
  /** Without it, the retention limit applies. */
  olderThanDays: keepDaysSchema.optional(),
});
export type ExpiredOptions = z.input<typeof expiredOptionsSchema>;
