// Starts and ends utility processes: one for each task, one shared by all queries, and the helpers that they ask for.
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { app, type MessagePortMain, powerSaveBlocker, type UtilityProcess, utilityProcess } from 'electron';
import type { ChildName } from '../../native/child.ts';
import { entryPoint } from '../../native/package-files.ts';
import { printToPdf } from './print.ts';
import type { FromMain, HelperNews, ToMain } from './process-messages.ts';

/** Long enough for a BYE to be sent again several times. */
const HANG_UP_MS = 10_000;

const alive = new Set<UtilityProcess>();
const tasks = new Set<UtilityProcess>();
let queries: UtilityProcess | undefined;

function tell(child: UtilityProcess | undefined, message: FromMain, ports: MessagePortMain[] = []): void {
  if (!child || !alive.has(child)) return;
  child.postMessage(message, ports);
  if (message.type === 'disconnect') setTimeout(() => kill(child, 'SIGKILL'), HANG_UP_MS);
}

function kill(child: UtilityProcess | undefined, signal: NodeJS.Signals): void {
  if (!child || !alive.has(child)) return;
  if (child.pid === undefined) child.once('spawn', () => kill(child, signal));
  else {
    try {
      process.kill(child.pid, signal);
    } catch {
      // It has just exited.
    }
  }
}

/** Chromium raises the threads that draw wherever it may, and they must not outrank a call. */
function favour(child: UtilityProcess): void {
  child.once('spawn', () => {
    try {
      if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_HIGH);
    } catch {
      // This user may raise nothing, so neither may Chromium.
    }
  });
}

/** The audio addon looks for PortAudio where it was built, which a packaged app has left behind. */
function libraryPath(): NodeJS.ProcessEnv {
  if (!app.isPackaged || process.platform !== 'linux') return {};
  return { LD_LIBRARY_PATH: join(`${app.getAppPath()}.unpacked`, 'node_modules/naudiodon2/build/Release') };
}

function startHelper(name: ChildName, env: NodeJS.ProcessEnv, report: (news: HelperNews) => void): UtilityProcess {
  const helper = start('desktop-helper.child', name, { ...libraryPath(), ...env }, 'pipe');
  favour(helper);
  helper.once('spawn', () => report({ event: 'spawn', pid: helper.pid }));
  helper.stderr?.setEncoding('utf8').on('data', (text: string) => report({ event: 'stderr', text }));
  helper.on(
    'message',
    (sent: ToMain) => sent.type === 'message' && report({ event: 'message', message: sent.message }),
  );
  helper.once('exit', (code) => report({ event: 'exit', code }));
  return helper;
}

function start(entry: ChildName, role: string, env: NodeJS.ProcessEnv, stderr: 'pipe' | 'inherit'): UtilityProcess {
  const child = utilityProcess.fork(entryPoint(entry), [role], {
    env,
    serviceName: `Turnscope ${role}`,
    stdio: ['ignore', 'ignore', stderr],
  });
  const helpers = new Map<number, UtilityProcess>();
  alive.add(child);
  child.on('message', (request: ToMain) => {
    if (request.type === 'message') return;
    const { id } = request;
    if (request.type === 'start-helper') {
      const report = (news: HelperNews): void => tell(child, { type: 'helper', id, ...news });
      helpers.set(id, startHelper(request.name, request.env, report));
    } else if (request.type === 'tell-helper') tell(helpers.get(id), request.message);
    else if (request.type === 'kill-helper') kill(helpers.get(id), request.signal);
    else {
      printToPdf(request.html).then(
        (pdf) => tell(child, { type: 'printed', id, pdf }),
        (error: Error) => tell(child, { type: 'printed', id, failure: error.message }),
      );
    }
  });
  child.once('exit', () => {
    alive.delete(child);
    for (const helper of helpers.values()) tell(helper, { type: 'disconnect' });
  });
  return child;
}

/** The shared process. It is started again if it has crashed. */
export function queryProcess(): UtilityProcess {
  if (!queries || !alive.has(queries)) queries = start('desktop-jobs.child', 'query', process.env, 'inherit');
  return queries;
}

export function connectQuery(port: MessagePortMain): void {
  tell(queryProcess(), { type: 'job' }, [port]);
}

/** A task has a process to itself, so that nothing else that the window asks for can disturb its timing. */
export function connectTask(port: MessagePortMain, secrets: NodeJS.ProcessEnv, isTimed: boolean): void {
  const task = start('desktop-jobs.child', 'task', { ...process.env, ...secrets }, 'inherit');
  const blocker = powerSaveBlocker.start('prevent-app-suspension');
  if (isTimed) favour(task);
  tasks.add(task);
  task.once('exit', () => {
    tasks.delete(task);
    powerSaveBlocker.stop(blocker);
  });
  tell(task, { type: 'job' }, [port]);
}

export function hasTasks(): boolean {
  return tasks.size > 0;
}

/** Stops every task, and waits while each hangs up its calls and closes its run. */
export async function endTasks(): Promise<void> {
  for (const task of tasks) tell(task, { type: 'disconnect' });
  await Promise.all([...tasks].map((task) => once(task, 'exit')));
}
