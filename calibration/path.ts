// What a network profile did to one turn's own packets, from its log.
import { STANDARD_SETTINGS } from '../engine/analysis/settings.ts';
import { frameAt } from '../engine/analysis/timeline.ts';
import type { ReportedTurn } from '../engine/analysis/turn.ts';
import { callFile } from '../engine/capture/manifest.ts';
import { textIn } from '../engine/capture/run-folder.ts';
import type { CallTracks } from '../engine/capture/track.ts';
import { FATE_LOG_EXTENSION, readFateLog } from '../engine/network/fate-log.ts';

const ANCHOR_PACKETS = 25;
const SKEW_WINDOW_NS = 10e9;
const SKEW_LIMIT_MS = 5;

export interface TurnPath {
  /** Of the packet with the question's last speech sample. Undefined if it was lost. */
  readonly upMs?: number;
  /** Of the packet with the onset. */
  readonly downMs: number;
  /** Of the packet on which the de-jitter buffer is anchored. */
  readonly anchorMs: number;
}

const NO_PATH: TurnPath = { upMs: 0, downMs: 0, anchorMs: 0 };

/** The method's rule for the anchor, applied to the true delays up to the onset's, which is the last. */
function anchorOf(delaysMs: readonly number[], stampsNs: Float64Array): number {
  let anchorMs = Math.min(...delaysMs.slice(0, ANCHOR_PACKETS));
  for (let from = 0, frame = 0; frame < delaysMs.length; frame++) {
    if (stampsNs[frame] - stampsNs[from] < SKEW_WINDOW_NS) continue;
    const leastMs = Math.min(...delaysMs.slice(from, frame));
    if (Math.abs(leastMs - anchorMs) > SKEW_LIMIT_MS) anchorMs = leastMs;
    from = frame;
  }
  return anchorMs;
}

export function pathsOf(folder: string, { call, caller, agent }: CallTracks): (turn: ReportedTurn) => TurnPath {
  const log = textIn(folder, callFile(call, FATE_LOG_EXTENSION));
  if (log === undefined) return () => NO_PATH;
  const delayOf = readFateLog(log);
  const downsMs = Array.from(agent.frames.stampNs, (stampNs) => delayOf('received', stampNs) ?? Number.NaN);
  return ({ question, onsetSample }) => {
    const onset = frameAt(agent.frames, onsetSample[STANDARD_SETTINGS.headline_variant] ?? 0);
    return {
      upMs: delayOf('sent', caller.frames.stampNs[frameAt(caller.frames, question.speechEndSample)]),
      downMs: downsMs[onset],
      anchorMs: anchorOf(downsMs.slice(0, Math.max(onset + 1, ANCHOR_PACKETS)), agent.frames.stampNs),
    };
  };
}
