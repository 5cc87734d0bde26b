import * as z from 'zod';

const figure = z.number().nullable();

export const distributionSchema = z
  .object({ min_ms: figure, mean_ms: figure, p50_ms: figure, p95_ms: figure, p99_ms: figure, max_ms: figure })
  .meta({ id: 'distribution', description: 'Nearest-rank. All are null with no turn, and p99 under 100 turns.' });
export type Distribution = z.infer<typeof distributionSchema>;
