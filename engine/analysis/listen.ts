// Puts one turn on the agent's track, and takes the line's levels around it.
import type { Track } from '../capture/track.ts';
import { Envelope } from './envelope.ts';
import { roughFloorDbov } from './noise-floor.ts';
import type { Listening } from './onset.ts';
import type { PlannedTurn } from './plan.ts';
import type { AnalysisSettings } from './settings.ts';
import { type LineLevels, lineLevels } from './thresholds.ts';
import { sampleStampedAt } from './timeline.ts';
import { speechLevelDbov } from './vowels.ts';

/** How much of the line before a question shows its background, and how loud the agent speaks. */
const HISTORY_MS = 10_000;
/** The rough floor is taken from this long before the question to this long after it. */
const NEARBY_MS = 1500;
const VOICE_RANGE_DB = 15;

export function listenTo(
  track: Track,
  heard: Envelope,
  { question, fromNs, endNs }: PlannedTurn,
  settings: AnalysisSettings,
): Listening & LineLevels {
  const from = sampleStampedAt(track, fromNs);
  const t0 = sampleStampedAt(track, question.t0Ns);
  const endSample = Math.min(track.samples.length, endNs === undefined ? Infinity : sampleStampedAt(track, endNs));
  const span = { from: Math.max(0, from - heard.samplesIn(HISTORY_MS)), to: endSample };
  const nearby = heard.samplesIn(NEARBY_MS);
  const around = { from: Math.max(from - nearby, Math.min(from, 0)), to: Math.min(endSample, t0 + nearby) };
  const roughDbov = roughFloorDbov(Envelope.of(track), around);
  const floorTo = t0 - heard.samplesIn(settings.noise_floor_guard_ms);
  const speechDbov = speechLevelDbov(heard, span, roughDbov);
  const context = { span, promptedFrom: floorTo, floorTo, roughFloorDbov: roughDbov, speechDbov };
  const levels = lineLevels(track, heard, context, settings);
  const voiceDbov = levels.raised && speechDbov !== undefined ? speechDbov - VOICE_RANGE_DB : undefined;
  return { track, heard, question: { from, to: t0 }, endSample, voiceDbov, ...levels };
}
