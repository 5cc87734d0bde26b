// Reports as JSON files.
import * as z from 'zod';
import { InputError, validated } from '../errors.ts';
import { reportSchema } from './schema.ts';

export const LARGEST_REPORT_MB = 256;

/** One object, or a list where a run has several groups of comparable turns. */
export function reportsJson(reports: readonly object[]): string {
  return `${JSON.stringify(reports.length === 1 ? reports[0] : reports, undefined, 2)}\n`;
}

export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${source} is not JSON: ${(error as Error).message.replace(/\s+/g, ' ')}`);
  }
}

function jsonValues(text: string, source: string): unknown[] {
  const parts = /^\{.*\}\s*\n\{/.test(text) ? text.trim().split(/\s*\n/) : [text];
  return parts.flatMap((part) => parseJson(part, source));
}

/** Reads what `reportsJson` writes, and the one object a line that `--json` prints. */
export function parseReports<Schema extends z.ZodType>(
  schema: Schema,
  text: string,
  source: string,
): z.output<Schema>[] {
  const values = jsonValues(text, source);
  if (values.length === 0) throw new InputError(`${source} holds no report.`);
  return values.map((value) => validated(schema, value, `${source} is not a usable mrl-report/1`));
}

/** The published JSON Schema. It allows members that it does not name, so that reports can gain some. */
export function reportJsonSchema(): object {
  return { title: 'mrl-report/1, as Turnscope writes it', ...z.toJSONSchema(reportSchema, { io: 'input' }) };
}
