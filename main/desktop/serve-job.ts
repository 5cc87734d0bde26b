import { once } from 'node:events';
import type { MessagePortMain } from 'electron';
import type * as z from 'zod';
import { explain, InputError, validated } from '../../engine/errors.ts';
import type { Job, JobControl } from '../jobs/job.ts';
import { type JobReply, jobRequestSchema } from './contract.ts';

/** Loads a job when it is first asked for. */
export type Row<Options, Event, Result> = () => Promise<(options: Options, control: JobControl<Event>) => Result>;
export type JobTable = Readonly<Record<string, Row<never, unknown, unknown>>>;

/** Puts a schema in front of a function that does not check its own options. */
export function checked<Schema extends z.ZodType, Event, Result>(
  schema: Schema,
  job: (options: z.output<Schema>, control: JobControl<Event>) => Result | Promise<Result>,
): Job<z.input<Schema>, Event, Result> {
  return async (options, control) => job(validated(schema, options, 'Options'), control);
}

const BATCH_MS = 30;

/** The words for the window. A fault of Turnscope's own keeps its stack, on standard error, for a bug report. */
export function failureText(error: unknown): string {
  const explained = explain(error);
  if (explained === undefined) console.error(error);
  return explained ?? `Turnscope failed unexpectedly: ${error instanceof Error ? error.message : String(error)}`;
}

async function run(table: JobTable, first: unknown, control: JobControl<unknown>): Promise<JobReply> {
  try {
    const request = validated(jobRequestSchema, first, 'Request');
    if (request.type !== 'start' || !Object.hasOwn(table, request.name)) throw new InputError('There is no such job.');
    const job = await table[request.name]();
    return { type: 'done', result: await job(request.options as never, control) };
  } catch (error) {
    return { type: 'failed', message: control.signal.aborted && !explain(error) ? 'Stopped.' : failureText(error) };
  }
}

/** Runs the job that the window asks for on a port. It resolves once the window has the outcome, or has gone. */
export async function serveJob(table: JobTable, port: MessagePortMain, quitting: AbortSignal): Promise<void> {
  const stop = new AbortController();
  const closed = once(port, 'close').then(() => stop.abort());
  const first = once(port, 'message');
  port.on('message', ({ data }) => data?.type === 'stop' && stop.abort());
  port.start();
  const [message] = (await Promise.race([first, closed])) ?? [];
  if (!message) return;

  const events: unknown[] = [];
  const flush = (): void => {
    if (events.length > 0) port.postMessage({ type: 'progress', events: events.splice(0) } satisfies JobReply);
  };
  const progress = (event: unknown): void => {
    if (events.push(event) === 1) setTimeout(flush, BATCH_MS);
    // Audio is cut up so that each piece can travel by itself.
    if (ArrayBuffer.isView(event)) flush();
  };
  const outcome = await run(table, message.data, { signal: AbortSignal.any([stop.signal, quitting]), progress });
  flush();
  port.postMessage(outcome);
  await closed;
}
