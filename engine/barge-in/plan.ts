// A call in which the caller cuts into some of the agent's answers, and hears the others out as the control.
import { type LiveCall, say, waitUntil } from '../conversation/live-call.ts';
import type { CallPlan } from '../conversation/place-call.ts';
import {
  awaitGreeting,
  awaitReply,
  endTurn,
  type Manners,
  QUIET_MS,
  requireMedia,
  speak,
} from '../conversation/turns.ts';
import type { Stimulus } from '../stimuli/stimulus.ts';
import { afterMs, msBetween, type Ns } from '../time.ts';
import { LEAST_CONTROLS, underControlsMs } from './control.ts';
import { type Kind, STOPPED_MS } from './schema.ts';

const INTO_ANSWER_MS = { least: 500, most: 2500 };
/** How long a stopped answer has to resume. */
const RESUME_MS = 2500;
/** Sound that ends this soon after the question may be its echo. */
const ECHO_MS = 300;

export interface Interjecting {
  readonly kind: Kind;
  readonly sound: Stimulus;
}

export interface PlannedAnswer {
  readonly question: Stimulus;
  /** A control has none. `place` is from 0 to 1, over the instants at which the caller may cut in. */
  readonly cut?: Interjecting & { readonly place: number };
}

/**
 * Controls open the call, since they say how far into an answer the caller can cut. One more goes to a random place
 * among each two interjections, so that no pattern in the agent's answers can fall on the controls alone.
 */
export function schedule(
  sounds: readonly Interjecting[],
  questions: readonly Stimulus[],
  random: () => number,
): PlannedAnswer[] {
  const cuts: PlannedAnswer['cut'][] = Array(LEAST_CONTROLS).fill(undefined);
  for (let at = 0; at < sounds.length; at += 2) {
    const block: typeof cuts = sounds.slice(at, at + 2).map((sound) => ({ ...sound, place: random() }));
    cuts.push(...block.toSpliced(Math.floor(random() * (block.length + 1)), 0, undefined));
  }
  return cuts.map((cut, turn) => ({ question: questions[turn % questions.length], cut }));
}

/** Early enough, where the answers allow it, for a slow stop to come before their natural end. */
function intoAnswerMs(place: number, controlsMs: readonly number[]): number {
  const { least, most } = INTO_ANSWER_MS;
  const latestMs = (underControlsMs(controlsMs, 1) ?? 0) - STOPPED_MS;
  return least + place * Math.max(0, Math.min(most, latestMs) - least);
}

async function awaitOnset(call: LiveCall, endNs: Ns, { timeoutMs }: Manners): Promise<Ns | undefined> {
  const onset = (): Ns | undefined =>
    call.ear.soundAfter(afterMs(endNs, ECHO_MS)) && call.ear.soundAfter(endNs)?.startNs;
  await waitUntil(call, () => onset() ?? afterMs(endNs, timeoutMs));
  return onset();
}

async function cutIn(call: LiveCall, turn: number, sound: Stimulus, atNs: Ns, manners: Manners): Promise<void> {
  const { playback, speechEnd } = await say(call, sound, atNs);
  const endNs = await speechEnd;
  // A sound that never left whole is no interjection.
  call.signal.throwIfAborted();
  if (endNs === undefined) return;
  const { start, startNs } = playback;
  call.recorder.event({ type: 'interjection', at_ns: startNs, turn, stimulus: sound.record.id, start });
  const patienceMs = Math.max(manners.patienceMs, RESUME_MS);
  await awaitReply(call, endNs, { quietMs: RESUME_MS, patienceMs, timeoutMs: patienceMs, greetingWaitMs: 0 });
}

export function bargeInPlan(
  answers: readonly PlannedAnswer[],
  given: Manners,
  terms: Pick<CallPlan, 'profile' | 'maxCallS'>,
): CallPlan {
  const manners = { ...given, quietMs: Math.max(given.quietMs, QUIET_MS) };
  const script = async (call: LiveCall): Promise<void> => {
    const controlsMs: number[] = [];
    await awaitGreeting(call, given);
    for (const [index, { question, cut }] of answers.entries()) {
      const turn = index + 1;
      const endNs = await speak(call, turn, question);
      const onsetNs = await awaitOnset(call, endNs, manners);
      if (onsetNs !== undefined && cut) {
        await cutIn(call, turn, cut.sound, afterMs(onsetNs, intoAnswerMs(cut.place, controlsMs)), manners);
      } else {
        await awaitReply(call, endNs, manners);
        const answer = call.ear.soundAfter(endNs);
        if (answer && onsetNs !== undefined) controlsMs.push(msBetween(answer.startNs, answer.endNs));
      }
      endTurn(call, turn);
      requireMedia(call, turn, answers.length);
    }
  };
  return {
    ...terms,
    stimulusIds: answers.map(({ question }) => question.record.id),
    interjections: answers.map(({ cut }) => (cut ? { stimulus: cut.sound.record.id, kind: cut.kind } : null)),
    script,
  };
}
