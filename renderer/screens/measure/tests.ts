// What can be done with a target. Each is a command of the terminal, and the job behind it.
import type * as z from 'zod';
import { KINDS } from '../../../engine/barge-in/schema.ts';
import { bargeInOptionsSchema } from '../../../main/jobs/barge-in-options.ts';
import { casesOptionsSchema } from '../../../main/jobs/cases-options.ts';
import { type MeasureOptions, measureOptionsSchema } from '../../../main/jobs/measure-options.ts';
import { ask } from '../../app/bridge.ts';
import { choicesOf, type FieldSpec, number, text } from '../../form/model.ts';
import { AT_ONCE, CALLS, TRANSFER_LINE, TURNS } from './call-fields.ts';

export interface Test {
  /** The terminal's command. */
  readonly id: string;
  readonly title: string;
  readonly job: 'measure' | 'cases' | 'bargeIn';
  readonly schema: z.ZodType<unknown, MeasureOptions>;
  /** What it finds out, for the screen before it runs. */
  readonly about?: string;
  readonly action: string;
  readonly doing: string;
  /** The numbers under the target. */
  readonly counts: readonly FieldSpec[];
  readonly section?: { readonly title: string; readonly fields: readonly FieldSpec[] };
  /** The paths of shared fields that mean nothing to it. */
  readonly unused?: readonly string[];
}

export const LATENCY: Test = {
  id: 'measure',
  title: 'Latency',
  job: 'measure',
  schema: measureOptionsSchema,
  action: 'Measure',
  doing: 'Measuring',
  counts: [CALLS, TURNS, AT_ONCE],
};

const BARGE_IN: Test = {
  id: 'barge-in',
  title: 'Barge-in',
  job: 'bargeIn',
  schema: bargeInOptionsSchema,
  about:
    'Turnscope cuts into some answers with an interruption, a backchannel or a cough, and times how soon the agent stops. It hears the other answers out, as the control.',
  action: 'Measure barge-in',
  doing: 'Measuring',
  counts: [CALLS, number('turns', '--turns', 'Cuts in each', '8'), AT_ONCE],
  section: {
    title: 'Interjections',
    fields: [
      {
        path: 'kinds',
        flag: '--kinds',
        label: 'Cut in with',
        kind: 'several',
        hint: 'With none, all three take turns, and half are interruptions.',
        choices: choicesOf(KINDS),
      },
    ],
  },
};

/** The cases and the faults are named by code that only a job's process can load. */
export async function caseChoices(): Promise<Record<string, FieldSpec['choices']>> {
  const [cases, faults] = await Promise.all([ask('listCases', undefined), ask('listFaults', undefined)]);
  return { only: cases.map(({ name, rule }) => ({ value: name, title: rule })), fault: choicesOf(faults) };
}

const CASES: Test = {
  id: 'cases',
  title: 'SIP cases',
  job: 'cases',
  schema: casesOptionsSchema,
  about:
    'Turnscope places a scripted call for each case, such as a hold, a transfer, a key press or a lost message, and judges the agent from the capture.',
  action: 'Run the cases',
  doing: 'Testing',
  counts: [number('calls', '--calls', 'Repeats', '1'), { ...AT_ONCE, placeholder: 'automatic' }],
  section: {
    title: 'Cases',
    fields: [
      {
        path: 'only',
        flag: '--only',
        label: 'Cases to run',
        kind: 'several',
        hint: 'With none, all are run.',
        brief: true,
      },
      TRANSFER_LINE,
      text('key', '--key', 'Key to press', '1'),
      { path: 'fault', flag: '--fault', label: "Built-in agent's fault", kind: 'choice', placeholder: 'none' },
      { path: 'prove', flag: '--prove', label: "Prove each case on the built-in agent's faults", kind: 'check' },
    ],
  },
  unused: ['patienceMs', 'timeoutMs', 'playoutMs', 'calibrate', 'sip.takeCall', 'mockEngine'],
};

export const TESTS: readonly Test[] = [LATENCY, BARGE_IN, CASES];
