// Turnscope's own form, for any other agent: one JSON object a turn. docs/traces.md describes it.
import * as z from 'zod';
import { validated } from '../../errors.ts';
import { instantOf } from '../quantities.ts';
import { clocksOf, knownStages, type TraceReader, tidyMs } from '../reader.ts';
import { outputSchema, TRACE_OUTCOMES, type TraceTurn } from '../schema.ts';

const FORMAT = 'turnscope-turn/1';
const DAY_MS = 86_400_000;
const durationSchema = z.number().min(0).max(DAY_MS);

const lineSchema = z.strictObject({
  format: z.literal(FORMAT),
  id: z.union([z.string(), z.number()]).optional(),
  speech_end: z
    .union([z.string(), z.number()])
    .transform(instantOf)
    .pipe(z.number('Give Unix seconds, or a time such as 2027-01-31T09:30:00.250Z'))
    .optional(),
  stages_ms: z.record(z.string(), durationSchema.nullable()).default({}),
  outputs: z.array(outputSchema.extend({ after_ms: z.number().min(-DAY_MS).max(DAY_MS) })).optional(),
  outcome: z.enum(TRACE_OUTCOMES).optional(),
  llm_calls: z.int().nonnegative().optional(),
});

function turnOf(line: z.output<typeof lineSchema>, number: number): TraceTurn {
  const stages = Object.entries(line.stages_ms);
  const complete = stages.length > 0 && stages.every(([, ms]) => ms !== null);
  const clocks = line.outputs
    ? clocksOf(line.outputs.toSorted((one, other) => one.after_ms - other.after_ms))
    : {
        outcome: stages.length > 0 ? ('responded' as const) : ('unclassified' as const),
        first_output_ms: complete ? tidyMs(stages.reduce((sum, [, ms]) => sum + (ms ?? 0), 0)) : null,
        answer_ms: null,
      };
  return {
    id: String(line.id ?? number),
    at_ms: tidyMs(line.speech_end),
    ...clocks,
    outcome: line.outcome ?? clocks.outcome,
    stages_ms: knownStages(Object.fromEntries(stages.map(([name, ms]) => [name, ms ?? undefined]))),
    llm_calls: line.llm_calls,
  };
}

export const jsonLines: TraceReader = {
  source: 'jsonl',
  title: 'Turn records',
  start() {
    const turns: TraceTurn[] = [];
    return {
      add(record, origin) {
        if (typeof record === 'string' || typeof record.format !== 'string') return false;
        if (!record.format.startsWith('turnscope-turn/')) return false;
        const number = turns.length + 1;
        turns.push(turnOf(validated(lineSchema, record, `${origin}, turn ${number}`), number));
        return true;
      },
      finish: () => ({ turns, notes: [] }),
    };
  },
};
