// What a stream of packets was like, apart from what it said.
import * as z from 'zod';

const count = z.int().nonnegative();
const at_ns = z.number();

/** Lists hold the first hundred of their kind. */
export const streamFindingsSchema = z
  .object({
    packets: count,
    lost: count.describe('By sequence number, so silence suppression is no loss.'),
    longest_loss: count.describe('The most packets lost in a row.'),
    reordered: count,
    jitter_ms: z.object({ mean: z.number(), max: z.number() }).describe('Interarrival jitter, as in RFC 3550.'),
    least_buffer_ms: z.number().describe('The least de-jitter buffer that would have played every packet in time.'),
    clock_breaks: count.describe('How often the timestamps jumped, went back or stood still, or the source changed.'),
    slips: z.array(z.object({ at_ns, by_ms: z.number() })).describe('It fell behind its timestamps, and stayed there.'),
    bursts: z.array(z.object({ at_ns, ahead_ms: z.number() })).describe('It ran ahead of real time.'),
    cut_offs: z.array(z.object({ at_ns, level_dbov: z.number() })).describe('Loud speech stopped dead.'),
  })
  .meta({ id: 'stream_findings' });
export type StreamFindings = z.infer<typeof streamFindingsSchema>;
