// Who made an export, when, and with what. A signature covers it.
import * as z from 'zod';

/** The limits keep all of it inside minisign's trusted comment of 8192 bytes. */
const line = (most: number) => z.string().max(most).optional();

export const statementSchema = z.object({ operator: line(200), equipment: line(500), notes: line(1500) });
export type Statement = z.infer<typeof statementSchema>;

export interface Provenance extends Statement {
  /** In ISO 8601. */
  readonly date: string;
}

export function provenanceNow(statement: Statement): Provenance {
  return { date: new Date().toISOString().replace(/\.\d+/, ''), ...statement };
}

/** Names and values, for a page or a terminal. */
export function provenanceFacts({ date, operator, equipment, notes }: Partial<Provenance>): [string, string][] {
  const all = Object.entries({ Date: date, Operator: operator, Equipment: equipment, Notes: notes });
  return all.filter((fact): fact is [string, string] => Boolean(fact[1]));
}
