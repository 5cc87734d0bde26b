// A quick apology looks like a quick answer. What gives it away is that every question gets it.
import type { ReportedTurn } from '../../analysis/turn.ts';
import type { Track } from '../../capture/track.ts';
import { durationMs, samplesIn } from '../../time.ts';
import { likeness, outlineOf } from './outline.ts';

const COMPARED_MS = 4000;
const SAME_LENGTH_MS = 120;
const SAME_OUTLINE = 0.95;
/** Replies past this many different ones are compared with those, and not with each other. */
const MOST_KINDS = 200;

export interface Reply {
  readonly stimulusId: string;
  readonly lengthMs: number;
  readonly outline: Float32Array;
}

/** It starts at the answer, since one holding line before different answers is no fault. */
export function replyOf(agent: Track, { stimulusId, answerSample: from, replyEndSample }: ReportedTurn): Reply[] {
  if (stimulusId === undefined) return [];
  const to = Math.min(replyEndSample, from + samplesIn(COMPARED_MS, agent.sampleRateHz));
  const lengthMs = durationMs(replyEndSample - from, agent.sampleRateHz);
  return [{ stimulusId, lengthMs, outline: outlineOf(agent, { from, to }) }];
}

function isSame(one: Reply, other: Reply): boolean {
  return (
    Math.abs(one.lengthMs - other.lengthMs) < SAME_LENGTH_MS && likeness(one.outline, other.outline) > SAME_OUTLINE
  );
}

export const SAME_REPLY = 'got the same reply';

export function sameReplyNotes(replies: readonly Reply[]): string[] {
  const kinds: Reply[][] = [];
  for (const reply of replies) {
    const kind = kinds.find(([first]) => isSame(first, reply));
    if (kind) kind.push(reply);
    else if (kinds.length < MOST_KINDS) kinds.push([reply]);
  }
  const shared = kinds.map((kind) => ({ kind, questions: new Set(kind.map(({ stimulusId }) => stimulusId)).size }));
  const [most] = shared.filter(({ questions }) => questions > 1).sort((a, b) => b.kind.length - a.kind.length);
  if (!most) return [];
  return [
    `${most.questions} different questions ${SAME_REPLY}, in ${most.kind.length} of ${replies.length} turns. Listen to it: a quick apology looks like a quick answer.`,
  ];
}
