// The turns of someone else's call: which of the caller's stretches of talk are questions, and where each one ends.
import type { Track } from '../capture/track.ts';
import { durationMs, NS_PER_MS, type Ns } from '../time.ts';
import { firstPromptedSound, WORD_PAUSE_MS } from './earlier-audio.ts';
import { Envelope } from './envelope.ts';
import { roughFloorDbov } from './noise-floor.ts';
import { lostSamplesBefore } from './packets.ts';
import type { AnalysisSettings } from './settings.ts';
import { roughSoundsIn } from './sounds.ts';
import { clipped, joined, lengthOf, type Span } from './spans.ts';
import { annotateSpan } from './speech-end.ts';
import { type Line, type Talk, withStandardVariants } from './talk.ts';
import { lineLevels, thresholdOf } from './thresholds.ts';
import { dueOf, firstIndexWhere, frameAt, frameEnd, stampOf } from './timeline.ts';
import type { Question } from './turn.ts';
import { overBackgroundDbov, vowelsIn } from './vowels.ts';

/** A caller's sound this short, in a pause of the agent's, is not what the agent speaks again for. */
const MURMUR_MS = 200;
/** How much of the caller's line, on each side of a speech end, its floor and background are taken from. */
const SURROUNDINGS_MS = 4000;
/** A faint sound this soon after the speech end might be speech too. */
const FAINT_TAIL_MS = 1000;
/** A vowel this far under the caller's loudest is still the caller's. */
const SOFT_VOWEL_DB = 25;
/** A vowel's end is known no better. */
const VOWEL_EDGE_MS = 30;

/** A stretch of talk in milliseconds, so that the two sides compare whatever their sample rates. */
interface Stretch extends Span {
  readonly samples: Span;
}

function timed(track: Track, stretches: readonly Span[]): Stretch[] {
  const ms = (sample: number): number => dueOf(track, sample) / NS_PER_MS;
  return stretches.map((samples) => ({ from: ms(samples.from), to: ms(samples.to - 1), samples }));
}

/** The agent's last stretch to start by an instant, or −1. */
function lastStartedBy(agent: readonly Span[], ms: number): number {
  return firstIndexWhere(agent.length, (index) => agent[index].from > ms) - 1;
}

function isAnsweredBy(agent: readonly Span[], question: Span, ms: number, settings: AnalysisSettings): boolean {
  const prompt = { ...question, wordPause: WORD_PAUSE_MS, resumePause: settings.resume_pause_ms };
  return agent[firstPromptedSound(agent, prompt, lastStartedBy(agent, question.from) + 1)]?.from < ms;
}

/** Whether the agent carried on with what it was saying, through a short sound of the caller's. */
function isTalkedThrough(agent: readonly Span[], sound: Span, settings: AnalysisSettings): boolean {
  const index = lastStartedBy(agent, sound.from);
  if (index < 0 || lengthOf(sound) >= settings.backchannel_max_ms) return false;
  const [before, after] = [agent[index], agent.at(index + 1)];
  if (before.to > sound.to + settings.resume_pause_ms) return true;
  if (!after || after.from - before.to >= settings.resume_pause_ms) return false;
  return before.to > sound.from || after.from < sound.to + WORD_PAUSE_MS || lengthOf(sound) < MURMUR_MS;
}

function sortStretches(
  caller: readonly Stretch[],
  agent: readonly Span[],
  settings: AnalysisSettings,
): { questions: Span[]; backchannels: Span[] } {
  const groups: Stretch[] = [];
  const backchannels: Stretch[] = [];
  for (const stretch of caller) {
    const open = groups.at(-1);
    if (open && stretch.from - open.to < settings.turn_pause_ms && !isAnsweredBy(agent, open, stretch.from, settings)) {
      groups[groups.length - 1] = { ...open, to: stretch.to, samples: { ...open.samples, to: stretch.samples.to } };
    } else (isTalkedThrough(agent, stretch, settings) ? backchannels : groups).push(stretch);
  }
  // "Okay" over the agent's last words expects no answer, so getting none is no failure.
  const isAcknowledgement = (group: Stretch, index: number): boolean =>
    lengthOf(group) < settings.backchannel_max_ms &&
    agent[lastStartedBy(agent, group.from)]?.to > group.from &&
    !isAnsweredBy(agent, group, groups[index + 1]?.from ?? Number.POSITIVE_INFINITY, settings);
  backchannels.push(...groups.filter(isAcknowledgement));
  return {
    questions: groups.filter((group, index) => !isAcknowledgement(group, index)).map(({ samples }) => samples),
    backchannels: backchannels.map(({ samples }) => samples).sort((a, b) => a.from - b.from),
  };
}

type CallerLine = Line & Talk;

/** Noise, background sound or a faint recording can keep the last words under every threshold. Their vowels still show. */
function lastSoftVowelEnd(heard: Envelope, after: Span, levelDbov: number): number | undefined {
  const pause = heard.samplesIn(WORD_PAUSE_MS);
  const vowels = vowelsIn(heard, { ...after, from: after.from - pause }, levelDbov).filter(({ to }) => to > after.from);
  const [{ to }] = joined([{ from: after.from, to: after.from }, ...vowels], pause);
  return to - after.from > heard.samplesIn(VOWEL_EDGE_MS) ? to - 1 : undefined;
}

/** A question that runs into lost packets may have ended anywhere in them. */
function lostJustAfter({ frames }: Track, sample: number): number {
  const frame = frameAt(frames, sample);
  const atItsEnd = frameEnd(frames, frame) - sample < frames.sampleCount[frame] / 2;
  return atItsEnd && frame + 1 < frames.lostBefore.length ? lostSamplesBefore(frames, frame + 1) : 0;
}

/** Places t0 as for a stimulus. Its uncertainty is the spread of that end and those that the onset variants give. */
function annotated(line: CallerLine, talk: Span, nextFrom: number, settings: AnalysisSettings): Question {
  const { track, heard, speechDbov } = line;
  const reach = heard.samplesIn(SURROUNDINGS_MS);
  const around = clipped({ from: talk.to - reach, to: talk.to + reach }, line.call);
  const span = clipped(around, { from: 0, to: heard.samples.length });
  const roughDbov = roughFloorDbov(Envelope.of(track), around);
  const context = { span, speechDbov, roughFloorDbov: roughDbov, promptedFrom: undefined, floorTo: span.to };
  const { floorDbov = roughDbov, thresholds, raised, speechless } = lineLevels(track, heard, context, settings);
  const until = (afterMs: number): Span => ({
    from: Math.max(talk.from, span.from),
    to: Math.min(nextFrom, span.to, talk.to + heard.samplesIn(afterMs)),
  });
  const backgroundDbov = raised ? thresholds.sensitive.levelDbov : undefined;
  const clearEnd = annotateSpan(heard, until(WORD_PAUSE_MS), { floorDbov, backgroundDbov })?.lastSample ?? talk.to - 1;
  const softDbov = (speechDbov ?? 0) - SOFT_VOWEL_DB;
  const audibleDbov = Math.max(softDbov, overBackgroundDbov(heard, speechless));
  const after = { from: clearEnd, to: until(SURROUNDINGS_MS).to };
  const speechEndSample = lastSoftVowelEnd(heard, after, audibleDbov) ?? clearEnd;
  const ends = settings.onset_variants.map((variant) => {
    const reading = until(variant.name === 'headline' ? FAINT_TAIL_MS : WORD_PAUSE_MS);
    return (roughSoundsIn(heard, reading, thresholdOf(variant, floorDbov)).at(-1)?.to ?? talk.to) - 1;
  });
  // A background as loud as soft vowels can hide a whole last word.
  const unheard = Math.max(
    audibleDbov > softDbov ? heard.samplesIn(WORD_PAUSE_MS) : 0,
    lostJustAfter(track, speechEndSample),
  );
  const spread = Math.max(speechEndSample + unheard, ...ends) - Math.min(speechEndSample, ...ends);
  return {
    startSample: talk.from,
    speechEndSample,
    t0Ns: stampOf(track, speechEndSample),
    t0UncertaintyMs: durationMs(spread, track.sampleRateHz),
  };
}

export interface FoundTurns {
  readonly questions: readonly Question[];
  readonly backchannels: readonly Span[];
}

export function findTurns(
  caller: CallerLine,
  agent: Track,
  agentTalk: readonly Span[],
  answeredNs: Ns | undefined,
  settings: AnalysisSettings,
): FoundTurns {
  const { track, stretches } = caller;
  const spoken = stretches.filter(({ to }) => answeredNs === undefined || stampOf(track, to - 1) >= answeredNs);
  const { questions, backchannels } = sortStretches(timed(track, spoken), timed(agent, agentTalk), settings);
  const nextFrom = ({ to }: Span): number =>
    stretches[firstIndexWhere(stretches.length, (index) => stretches[index].from >= to)]?.from ?? track.samples.length;
  return {
    questions: questions.map((talk) => annotated(caller, talk, nextFrom(talk), withStandardVariants(settings))),
    backchannels,
  };
}
