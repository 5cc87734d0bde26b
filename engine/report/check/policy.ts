// The limits that a run must keep, in TOML. The names follow rtpbench's, so that its policies work here.
import * as z from 'zod';
import { InputError, validated } from '../../errors.ts';
import { parseToml, tomlTable as table } from '../../toml.ts';

const DEFAULT_SHARE = 0.05;

const milliseconds = z.number('must be a number of milliseconds, without quotes or a unit').min(0).optional();
const SHARE = 'must be a share from 0 to 1, such as 0.05 for 5%';
const share = z.number(SHARE).min(0, SHARE).max(1, SHARE);

const latencySchema = table({
  p50: milliseconds,
  p95: milliseconds,
  playout_p50: milliseconds,
  playout_p95: milliseconds,
  contiguous_p50: milliseconds,
  contiguous_p95: milliseconds,
  answer_p50: milliseconds,
  answer_p95: milliseconds,
  unanswered: share.default(DEFAULT_SHARE),
  negative: share.default(DEFAULT_SHARE),
});
export type LatencyLimits = z.infer<typeof latencySchema>;

/** Every profile in a run keeps these, named in the policy or not. */
export const DEFAULT_LIMITS: LatencyLimits = latencySchema.parse({});

const bargeInSchema = table({
  stopped: share.optional(),
  stopped_at_most: share.optional(),
  p50: milliseconds,
  p95: milliseconds,
})
  .refine((limits) => Object.keys(limits).length > 0, 'needs a limit, such as stopped = 0.9')
  .optional();
export type BargeInLimits = NonNullable<z.infer<typeof bargeInSchema>>;

const policySchema = table({
  cases: z.record(z.string(), z.enum(['pass', 'fail'], 'must be "pass", or "fail" if it is allowed to')).optional(),
  latency: z.record(z.string(), latencySchema).default({}),
  'barge-in': z
    .record(
      z.string(),
      table({
        interruption: bargeInSchema,
        interrupt: bargeInSchema,
        backchannel: bargeInSchema,
        cough: bargeInSchema,
      }),
    )
    .default({}),
  regression: table({ latency: milliseconds, contiguous: milliseconds, answer: milliseconds, 'barge-in': milliseconds })
    .refine((limits) => Object.keys(limits).length > 0, 'needs a tolerance, such as latency = 50')
    .optional(),
});
export type Policy = z.infer<typeof policySchema>;

/** `source` names the file in messages. */
export function parsePolicy(text: string, source: string): Policy {
  const value = parseToml(text, source, 'A policy');
  if (Object.keys(value).length === 0) {
    throw new InputError(`${source} sets no limit. Start with a table such as [latency.clean] and p50 = 1500.`);
  }
  return validated(policySchema, value, source);
}
