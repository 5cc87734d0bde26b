// The caller's manners: wait out a greeting, speak, hear the whole answer, speak again.
import { CallError } from '../errors.ts';
import type { Stimulus } from '../stimuli/stimulus.ts';
import { afterMs, msBetween, type Ns } from '../time.ts';
import { type LiveCall, say, waitUntil } from './live-call.ts';
import type { CallPlan } from './place-call.ts';

export interface Manners {
  /** How long after the answer a greeting may still begin. */
  readonly greetingWaitMs: number;
  /** The silence that ends a greeting or a full reply. Real greetings pause for up to 1.25 s. */
  readonly quietMs: number;
  /** The silence that ends a short reply, which may be a holding line. */
  readonly patienceMs: number;
  /** How long to wait for any reply. */
  readonly timeoutMs: number;
}

export const QUIET_MS = 1500;
const SHORT_REPLY_MS = 2500;
/** Sound that ends this soon after the caller's may be its echo, so it does not end the wait for a reply. */
const ECHO_MS = 500;
const LONGEST_SPEECH_MS = 90_000;
const TURNS_WITHOUT_MEDIA = 2;
/** A change of codec or a long stall can cut a stimulus short, which is then spoken again. */
const SPEAKING_ATTEMPTS = 3;

const NO_MEDIA =
  'No media came from the agent. Check that it is listening, and that no NAT or firewall blocks UDP from it.';

function refuseEndlessSpeech(call: LiveCall, sinceNs: Ns): void {
  if (msBetween(sinceNs, call.ear.soundAfter(sinceNs)?.endNs ?? sinceNs) < LONGEST_SPEECH_MS) return;
  throw new CallError(
    `The agent did not stop talking for ${LONGEST_SPEECH_MS / 1000} s. Check that it is not playing music or a menu.`,
  );
}

export async function awaitGreeting(call: LiveCall, { greetingWaitMs, quietMs }: Manners): Promise<void> {
  const answeredNs = call.clock.now();
  await waitUntil(call, () => {
    refuseEndlessSpeech(call, answeredNs);
    const sound = call.ear.soundAfter(answeredNs);
    const lateStartNs = afterMs(answeredNs, greetingWaitMs);
    return sound ? (Math.max(afterMs(sound.endNs, quietMs), lateStartNs) as Ns) : lateStartNs;
  });
  const greeting = call.ear.soundAfter(answeredNs);
  if (greeting) call.recorder.event({ type: 'greeting_end', at_ns: greeting.endNs });
}

/** Speaks a turn's stimulus, and says when its speech ended. */
export async function speak(call: LiveCall, turn: number, stimulus: Stimulus): Promise<Ns> {
  call.tell({ type: 'state', state: 'speaking', turn });
  for (let attempt = 0; attempt < SPEAKING_ATTEMPTS; attempt++) {
    const { playback, speechEnd } = await say(call, stimulus);
    const { start, startNs } = playback;
    call.recorder.event({ type: 'turn_start', at_ns: startNs, turn, stimulus: stimulus.record.id, start });
    const endNs = await speechEnd;
    call.signal.throwIfAborted();
    if (endNs === undefined) continue;
    call.tell({ type: 'state', state: 'listening', turn });
    return endNs;
  }
  throw new CallError(
    'The question could not be sent whole. Either this host kept stalling, or the far end held the call or kept changing it.',
  );
}

export async function awaitReply(call: LiveCall, speechEndNs: Ns, manners: Manners): Promise<void> {
  const { quietMs, patienceMs, timeoutMs } = manners;
  await waitUntil(call, () => {
    refuseEndlessSpeech(call, speechEndNs);
    const reply = call.ear.soundAfter(speechEndNs);
    const giveUpNs = afterMs(speechEndNs, timeoutMs);
    if (!reply) return giveUpNs;
    const short = msBetween(reply.startNs, reply.endNs) < SHORT_REPLY_MS;
    const overNs = afterMs(reply.endNs, short ? Math.max(patienceMs, quietMs) : quietMs);
    // A caller with no patience has been told that the line is clean.
    const mayBeEcho = patienceMs > 0 && msBetween(speechEndNs, reply.endNs) < ECHO_MS;
    return mayBeEcho ? (Math.max(overNs, giveUpNs) as Ns) : overNs;
  });
}

export function endTurn(call: LiveCall, turn: number): void {
  call.recorder.event({ type: 'turn_end', at_ns: call.clock.now(), turn });
  call.tell({ type: 'turn-ended', turn });
}

/** Gives up on a call in which nothing at all has come by the end of its first turns. */
export function requireMedia({ ear }: LiveCall, turn: number, turns: number): void {
  if (!ear.hasMedia && turn >= Math.min(TURNS_WITHOUT_MEDIA, turns)) throw new CallError(NO_MEDIA);
}

/** A plain call: one turn for each stimulus. */
export function conversation(
  stimuli: readonly Stimulus[],
  manners: Manners,
  terms: Pick<CallPlan, 'profile' | 'maxCallS'>,
): CallPlan {
  const script = async (call: LiveCall): Promise<void> => {
    await awaitGreeting(call, manners);
    for (const [index, stimulus] of stimuli.entries()) {
      const turn = index + 1;
      await awaitReply(call, await speak(call, turn, stimulus), manners);
      endTurn(call, turn);
      requireMedia(call, turn, stimuli.length);
    }
  };
  return { ...terms, stimulusIds: stimuli.map(({ record }) => record.id), script };
}
