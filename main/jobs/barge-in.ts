import { bargeInPlan, type Interjecting, schedule } from '../../engine/barge-in/plan.ts';
import type { Kind } from '../../engine/barge-in/schema.ts';
import { InputError, validated } from '../../engine/errors.ts';
import { seededRandom } from '../../engine/random.ts';
import { builtIn } from '../../engine/stimuli/built-in.ts';
import { loadStimuli } from '../../engine/stimuli/load.ts';
import { type BargeInOptions, bargeInOptionsSchema } from './barge-in-options.ts';
import type { RunEvent } from './call-events.ts';
import type { Job } from './job.ts';
import { type MeasureResult, reportOn } from './measure.ts';
import { isReference, referenceRoute } from './routes/over-rtp.ts';
import { routeTo } from './routes/routes.ts';
import { runCalls } from './run-calls.ts';

/** It invites a long answer, and can be asked again and again. One question keeps the answers alike in length. */
const QUESTION = 'tell-me-more';
/** No multiple of a frame, and long enough for the responder's queue. */
const REFERENCE_STOP_DELAYS_MS = [457, 613, 529, 806, 411];

/** Gives the next sound of a rotation over the kinds, and within each kind over its sounds. */
function rotation(kinds: readonly Kind[]): () => Interjecting {
  const used = new Map<Kind, number>();
  let taken = 0;
  return () => {
    const kind = kinds[taken++ % kinds.length];
    const [sounds, count] = [builtIn(kind), used.get(kind) ?? 0];
    used.set(kind, count + 1);
    return { kind, sound: sounds[count % sounds.length] };
  };
}

/** Cuts into an agent's answers, and reports whether and how soon it stops. */
export const bargeIn: Job<BargeInOptions, RunEvent, MeasureResult> = async (input, control) => {
  const options = validated(bargeInOptionsSchema, input, 'barge-in');
  const route = await (isReference(options.target)
    ? referenceRoute(options, { answer: 'long-answer', stopDelaysMs: REFERENCE_STOP_DELAYS_MS })
    : routeTo(options));
  const questions = await loadStimuli(options.stimuli.length > 0 ? options.stimuli : [QUESTION]);
  const [next, random] = [rotation(options.kinds), seededRandom(options.seed)];
  const calls = Array.from({ length: options.calls }, () =>
    schedule(Array.from({ length: options.turns }, next), questions, random),
  );
  const sounds = [...new Set(calls.flat().flatMap(({ cut }) => cut?.sound ?? []))];
  const clash = questions.find(({ record }) => sounds.some((sound) => sound.record.id === record.id));
  if (clash)
    throw new InputError(`${clash.record.id} is the name of a built-in interjection. Give the question another.`);
  const run = await runCalls(
    options,
    route,
    {
      kind: 'barge-in',
      turns: calls[0].length,
      stimuli: [...questions, ...sounds],
      plans: (manners, maxCallS) =>
        calls.flatMap((answers) =>
          options.profiles.map((profile) => bargeInPlan(answers, manners, { profile, maxCallS })),
        ),
    },
    control,
  );
  return reportOn(run, control);
};
