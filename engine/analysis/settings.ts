// Every threshold that shapes a figure. A report lists them all, and runs with different ones are never pooled.
import * as z from 'zod';

export const VARIANT_NAMES = ['sensitive', 'headline', 'strict'] as const;
export type VariantName = (typeof VARIANT_NAMES)[number];
export type ByVariant<T> = Readonly<Record<VariantName, T>>;

export function byVariant<T>(value: (name: VariantName) => T): ByVariant<T> {
  return { sensitive: value('sensitive'), headline: value('headline'), strict: value('strict') };
}

const milliseconds = z.number().min(0).max(60_000);
const decibels = z.number().min(0).max(90);
const dbov = z.number().min(-90).max(0);
const share = z.number().min(0).max(1);

export const onsetVariantSchema = z.object({
  name: z.enum(VARIANT_NAMES),
  margin_db: decibels.describe('How far over the noise floor a sound must be.'),
  absolute_dbov: dbov.describe('The least level of a sound, however low the floor.'),
  sustain_ms: z.number().min(5).max(200).describe('How long the level must hold.'),
});
export type OnsetVariant = z.infer<typeof onsetVariantSchema>;

export const analysisSettingsSchema = z.object({
  playout_target_ms: milliseconds.describe('Depth of the modelled de-jitter buffer.'),
  onset_variants: z
    .array(onsetVariantSchema)
    .refine(
      (variants) => variants.map(({ name }) => name).join() === VARIANT_NAMES.join(),
      `must be ${VARIANT_NAMES.join(', ')}, in that order`,
    ),
  headline_variant: z.enum(VARIANT_NAMES).describe('The variant that gives the figure.'),
  continuity_window_ms: milliseconds.describe('How long after the onset a gap may start.'),
  continuity_gap_threshold_ms: milliseconds.describe('A longer gap makes the response discontiguous.'),
  noise_floor_percentile: z.number().min(1).max(50).describe('Which percentile of 5 ms frames is the noise floor.'),
  noise_floor_guard_ms: milliseconds.describe('The floor is taken no later than this before t0.'),
  background_range_db: decibels.describe("Anything this close to the level of the agent's speech is not idle audio."),
  background_guard_ms: milliseconds.describe('Idle audio is at least this far from speech.'),
  background_margin_db: decibels.describe("Thresholds are raised this far over the idle audio's sustained peaks."),
  echo_max_delay_ms: z.number().min(0).max(2000).describe('The longest round trip at which echo is looked for.'),
  echo_margin_db: decibels.describe('How far over the expected echo a sound must be.'),
  resume_pause_ms: milliseconds.describe('Audio that resumes over the caller after a shorter pause is no response.'),
  turn_pause_ms: milliseconds.describe('Caller speech closer than this, with no response between, is one turn.'),
  backchannel_max_ms: milliseconds.describe('A shorter caller sound that the agent talks through is no turn.'),
  holding_line_max_ms: milliseconds.describe('A shorter first stretch of sound may be a holding line.'),
  holding_silence_ms: milliseconds.describe('The silence between a holding line and the answer.'),
  pacing_limit_ms: z.literal(5).describe('The most that a packet may leave off its grid. It cannot be relaxed.'),
  high_loss_share: share.describe('More lost packets than this share are flagged.'),
  high_late_discard_share: share.describe('More packets too late to play than this share are flagged.'),
  kernel_lag_limit_ms: milliseconds.describe("An onset stamp that trails the kernel's by more is flagged."),
});
export type AnalysisSettings = z.infer<typeof analysisSettingsSchema>;

export const STANDARD_SETTINGS: AnalysisSettings = {
  playout_target_ms: 40,
  onset_variants: [
    { name: 'sensitive', margin_db: 6, absolute_dbov: -55, sustain_ms: 10 },
    { name: 'headline', margin_db: 10, absolute_dbov: -50, sustain_ms: 20 },
    { name: 'strict', margin_db: 12, absolute_dbov: -45, sustain_ms: 30 },
  ],
  headline_variant: 'headline',
  continuity_window_ms: 2000,
  continuity_gap_threshold_ms: 150,
  noise_floor_percentile: 10,
  noise_floor_guard_ms: 100,
  background_range_db: 20,
  background_guard_ms: 300,
  background_margin_db: 3,
  echo_max_delay_ms: 1000,
  echo_margin_db: 6,
  resume_pause_ms: 1500,
  turn_pause_ms: 2000,
  backchannel_max_ms: 1000,
  holding_line_max_ms: 2500,
  holding_silence_ms: 2000,
  pacing_limit_ms: 5,
  high_loss_share: 0.02,
  high_late_discard_share: 0.01,
  kernel_lag_limit_ms: 1,
};

export function variantNamed(settings: AnalysisSettings, name: VariantName): OnsetVariant {
  return settings.onset_variants[VARIANT_NAMES.indexOf(name)];
}
