// Whether a reply runs on from its onset, and where the answer proper starts.
import { durationMs, msBetween } from '../time.ts';
import { type Listening, startAcrossLoss } from './onset.ts';
import { carriedParts, lostSamplesIn } from './packets.ts';
import type { AnalysisSettings } from './settings.ts';
import { lengthOf, type Span } from './spans.ts';
import { dueOf } from './timeline.ts';

export interface Continuity {
  readonly longestGapMs: number;
  /** Undefined where the reply is contiguous. */
  readonly contiguousSample: number | undefined;
  /** Undefined where there is no holding line. */
  readonly answerSample: number | undefined;
  /** A gap over the threshold is one in which the sender sent nothing. */
  readonly dtxGap: boolean;
}

interface Gap extends Span {
  /** Without the time that went with lost packets. */
  readonly silentMs: number;
}

/** Gaps are timed on the sender's clock, so a late packet makes none. The silence after the last sound is none. */
function gapsBetween(line: Listening, sounds: readonly Span[], settings: AnalysisSettings): Gap[] {
  const { track, thresholds } = line;
  return sounds.slice(1).map((sound, index) => {
    const from = sounds[index].to;
    const to = startAcrossLoss(line, sound.from, thresholds[settings.headline_variant], from);
    const lostMs = durationMs(lostSamplesIn(track.frames, { from: from - 1, to }), track.sampleRateHz);
    const spanMs = msBetween(dueOf(track, from - 1), dueOf(track, to)) - durationMs(1, track.sampleRateHz);
    return { from, to, silentMs: Math.max(0, spanMs - lostMs) };
  });
}

function wasSuppressed({ track, heard }: Listening, gap: Gap): boolean {
  const carried = carriedParts(track.frames, gap).reduce((sum, part) => sum + lengthOf(part), 0);
  return heard.samplesIn(gap.silentMs) - carried > heard.window;
}

/** Skips each short stretch that a long silence follows. */
function answerAfterHolding(
  line: Listening,
  onset: number,
  gaps: Gap[],
  settings: AnalysisSettings,
): number | undefined {
  let answer: number | undefined;
  for (const gap of gaps.filter(({ silentMs }) => silentMs >= settings.holding_silence_ms)) {
    if (gap.from - (answer ?? onset) >= line.heard.samplesIn(settings.holding_line_max_ms)) break;
    answer = gap.to;
  }
  return answer;
}

export function continuityOf(
  line: Listening,
  onset: number,
  sounds: readonly Span[],
  settings: AnalysisSettings,
): Continuity {
  const gaps = gapsBetween(line, sounds, settings);
  const windowEnd = onset + line.heard.samplesIn(settings.continuity_window_ms);
  const inWindow = gaps.filter(({ from }) => from < windowEnd);
  const long = inWindow.filter(({ silentMs }) => silentMs > settings.continuity_gap_threshold_ms);
  return {
    longestGapMs: Math.max(0, ...inWindow.map(({ silentMs }) => silentMs)),
    contiguousSample: long.at(-1)?.to,
    answerSample: answerAfterHolding(line, onset, gaps, settings),
    dtxGap: long.some((gap) => wasSuppressed(line, gap)),
  };
}
