// A case's verdict, as `cases --json` prints it and the exports hold it.
import * as z from 'zod';

export const CASE_SCHEMA = 'turnscope-case/1';
/** The reference responder's behaviour when it has no fault. */
export const GOOD = 'good';

const verdictSchema = z.enum(['pass', 'fail', 'inconclusive']);

const evidenceSchema = z.object({
  at_ns: z.number().describe('From the start of the run.'),
  label: z.string(),
  from: z.enum(['caller', 'agent']).optional(),
  packet: z.int().positive().optional().describe("Its frame number in the call's capture. A deadline has none."),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const caseVerdictSchema = z.object({
  schema: z.literal(CASE_SCHEMA),
  case: z.string(),
  verdict: verdictSchema,
  reason: z.string(),
  applies: z.boolean().describe('False where the transport or a proxy leaves nothing to test.'),
  replies: z
    .enum(['some', 'none', 'missed'])
    .optional()
    .describe(
      "Whether the caller's lines got any reply, if it waited for one. `missed`: none, and the case needs one.",
    ),
  unsteady: z.boolean().describe('Another repeat under the same profile gave another verdict.'),
  rule: z.string().describe('What the caller does, and what passes.'),
  rfc: z.string().optional(),
  order: z.int().describe("The case's place in the list of cases."),
  profile: z.string(),
  call: z.int().positive(),
  capture: z.string().describe('Inside the run folder.'),
  evidence: z.array(evidenceSchema),
  behaviour: z.string().optional().describe("In a proof: `good`, or the name of the reference responder's fault."),
  expected: verdictSchema.optional(),
});
export type CaseVerdict = z.infer<typeof caseVerdictSchema>;

/** Silence after an unusual INVITE says nothing of an agent that is silent after a plain one too. */
function withControl(one: CaseVerdict, all: readonly CaseVerdict[]): CaseVerdict {
  if (one.replies !== 'missed' || one.verdict !== 'fail' || one.expected) return one;
  const plain = all.find(({ replies }) => replies === 'none');
  if (!plain || all.some(({ replies }) => replies === 'some')) return one;
  const reason = `${one.reason} That shows nothing, as it replied in no call, not even in that of ${plain.case}.`;
  return { ...one, verdict: 'inconclusive', reason };
}

/** Puts verdicts in the order of the cases, and marks those whose repeats disagree. */
export function collated(verdicts: readonly CaseVerdict[]): CaseVerdict[] {
  const inOrder = verdicts
    .toSorted((a, b) => a.order - b.order || a.call - b.call)
    .map((one, _, all) => withControl(one, all));
  const repeats = Map.groupBy(inOrder, (each) => `${each.case} ${each.profile} ${each.behaviour}`);
  return [...repeats.values()].flatMap((all) =>
    all.map((each) => ({ ...each, unsteady: all.some(({ verdict }) => verdict !== each.verdict) })),
  );
}
