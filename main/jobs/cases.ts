import { FAULT_HEADER, faultNamed, faultsOf } from '../../calibration/responder/sip/faults.ts';
import type { Lines } from '../../engine/cases/caller.ts';
import type { Case } from '../../engine/cases/case.ts';
import { CASES, caseNamed } from '../../engine/cases/cases.ts';
import { casePlan } from '../../engine/cases/plan.ts';
import { type CaseVerdict, collated, GOOD } from '../../engine/cases/schema.ts';
import { InputError, validated } from '../../engine/errors.ts';
import { builtIn } from '../../engine/stimuli/built-in.ts';
import { findStimuli, loadStimuli } from '../../engine/stimuli/load.ts';
import type { RunEvent } from './call-events.ts';
import { type CasesOptions, type CheckedCasesOptions, casesOptionsSchema } from './cases-options.ts';
import type { Job } from './job.ts';
import { type MeasureResult, reportOn } from './measure.ts';
import { caseRoute } from './routes/for-cases.ts';
import { isReference } from './routes/over-rtp.ts';
import { runCalls } from './run-calls.ts';

/** Enough for a proof's other calls to be over before its timer case is, and no more. */
const AT_ONCE_WITH_REFERENCE = 20;
const LONGEST_CALL_S = 180;
const QUESTIONS = 2;

interface Trial {
  readonly one: Case;
  readonly profile: string;
  readonly fault: string | undefined;
}

function trialsOf({ only, calls, profiles, prove, fault }: CheckedCasesOptions): Trial[] {
  const chosen = only.length > 0 ? [...new Set(only.map((name) => caseNamed(name.trim().toLowerCase())))] : CASES;
  const asked = fault && faultNamed(fault).name;
  const round = profiles.flatMap((profile) =>
    chosen.flatMap((one) => [asked, ...(prove ? faultsOf(one.name) : [])].map((fault) => ({ one, profile, fault }))),
  );
  return Array.from({ length: calls }, () => round).flat();
}

async function linesOf({ stimuli, transferLine, key }: CheckedCasesOptions): Promise<Lines> {
  const all = await loadStimuli(transferLine ? [...stimuli, transferLine] : stimuli);
  if (transferLine && (await findStimuli(transferLine)).length > 1)
    throw new InputError(`${transferLine} holds several sounds. Give --transfer-line one file.`);
  const [transfer] = transferLine ? all.splice(-1) : builtIn('transfer');
  const questions = stimuli.length > 0 ? all : builtIn('question');
  return { questions: questions.slice(0, QUESTIONS), transfer, key: key.toUpperCase() };
}

/** Gives each verdict as the report would by then. What went wrong in a call is for its verdict to say. */
function inTheLightOfEarlier(progress: (event: RunEvent) => void): (event: RunEvent) => void {
  const verdicts: CaseVerdict[] = [];
  return (event) => {
    if (event.type !== 'verdict') return progress('failure' in event ? { ...event, failure: undefined } : event);
    verdicts.push(event.verdict);
    for (const verdict of collated(verdicts)) if (verdict.call === event.verdict.call) progress({ ...event, verdict });
  };
}

/** The name and the rule of each case. */
export async function listCases(): Promise<Pick<Case, 'name' | 'rule' | 'rfc'>[]> {
  return CASES.map(({ name, rule, rfc }) => ({ name, rule, rfc }));
}

/** Places a scripted call for each case, and judges it from its capture as soon as it has ended. */
export const cases: Job<CasesOptions, RunEvent, MeasureResult> = async (input, { signal, progress }) => {
  const given = validated(casesOptionsSchema, input, 'cases');
  const concurrency = given.concurrency ?? (isReference(given.target) ? AT_ONCE_WITH_REFERENCE : 1);
  // No verdict rests on a figure that calibration would change.
  const options = { ...given, concurrency, calibrate: false, maxCallS: given.maxCallS ?? LONGEST_CALL_S };
  const trials = trialsOf(given);
  if (concurrency > 1) trials.sort((a, b) => (b.one.lastsS ?? 0) - (a.one.lastsS ?? 0));
  const route = await caseRoute(options, options.transferLine);
  const lines = await linesOf(given);
  if (lines.questions.some(({ record }) => record.id === lines.transfer.record.id))
    throw new InputError('The transfer line is also a question. Give --stimulus and --transfer-line different sounds.');

  const finished = await runCalls(
    options,
    route,
    {
      kind: 'cases',
      turns: 0,
      stimuli: [...lines.questions, lines.transfer],
      plans: (manners, maxCallS) =>
        trials.map(({ one, profile, fault }) =>
          casePlan(one, {
            ...{ profile, maxCallS, manners, lines, dialer: route.dialer },
            headers: fault ? [`${FAULT_HEADER}: ${fault}`] : [],
            behaviour: options.prove ? (fault ?? GOOD) : undefined,
          }),
        ),
    },
    { signal, progress: inTheLightOfEarlier(progress) },
  );
  return reportOn(finished, { signal, progress });
};
