// The window's whole reach: requests to the main process, and jobs in utility processes.
import type { Bridge, JobReply, JobRequest, JobRoute, ShellRequest } from '../../main/desktop/contract.ts';
import type { QUERIES, TASKS } from '../../main/desktop/job-table.ts';
import type { Row } from '../../main/desktop/serve-job.ts';
import type { ShellHandlers } from '../../main/desktop/shell.ts';

declare global {
  interface Window {
    readonly turnscope: Bridge;
  }
}

type Jobs = typeof QUERIES & typeof TASKS;
type Parts<Name extends keyof Jobs> =
  Jobs[Name] extends Row<infer Options, infer Event, infer Result> ? [Options, Event, Awaited<Result>] : never;
export type TaskName = keyof typeof TASKS;
export type OptionsOf<Name extends keyof Jobs> = Parts<Name>[0];
export type EventOf<Name extends keyof Jobs> = Parts<Name>[1];
export type ResultOf<Name extends keyof Jobs> = Parts<Name>[2];

export async function shell<Name extends keyof ShellHandlers>(
  name: Name,
  request: ShellRequest<Name>,
): Promise<Awaited<ReturnType<ShellHandlers[Name]>>> {
  const reply = await window.turnscope.shell(name, request);
  if ('failure' in reply) throw new Error(reply.failure);
  return reply.result as Awaited<ReturnType<ShellHandlers[Name]>>;
}

export interface Watch<Event> {
  readonly signal?: AbortSignal;
  readonly progress?: (events: readonly Event[]) => void;
}

function run<Name extends keyof Jobs>(
  route: JobRoute,
  name: Name,
  options: OptionsOf<Name>,
  { signal, progress }: Watch<EventOf<Name>>,
): Promise<ResultOf<Name>> {
  const { port1: port, port2 } = new MessageChannel();
  const send = (request: JobRequest): void => port.postMessage(request);
  window.postMessage(route, location.origin, [port2]);
  send({ type: 'start', name, options });
  signal?.addEventListener('abort', () => send({ type: 'stop' }));
  return new Promise((resolve, reject) => {
    port.addEventListener('close', () => reject(new Error('The process that did this work ended unexpectedly.')));
    port.onmessage = ({ data: reply }: MessageEvent<JobReply>) => {
      if (reply.type === 'progress') return progress?.(reply.events as EventOf<Name>[]);
      if (reply.type === 'done') resolve(reply.result as ResultOf<Name>);
      else reject(new Error(reply.message));
      port.close();
    };
  });
}

/** Runs a job in the shared process. */
export function ask<Name extends keyof typeof QUERIES>(
  name: Name,
  options: OptionsOf<Name>,
  watch: Watch<EventOf<Name>> = {},
): Promise<ResultOf<Name>> {
  return run({ kind: 'query' }, name, options, watch);
}

const UNTIMED: readonly TaskName[] = ['exportReport', 'verify', 'compare', 'check'];

/** Runs a job in a process of its own, which is given the secrets that are kept for the target `secretsOf`. */
export function perform<Name extends TaskName>(
  name: Name,
  options: OptionsOf<Name>,
  { secretsOf, ...watch }: Watch<EventOf<Name>> & { secretsOf?: string } = {},
): Promise<ResultOf<Name>> {
  return run({ kind: UNTIMED.includes(name) ? 'task' : 'timed task', secretsOf }, name, options, watch);
}
