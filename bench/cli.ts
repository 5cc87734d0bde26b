// Runs the built command line as a user would, and notes what it cost.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { hostNow } from '../native/clock.ts';
import { packageFile } from '../native/package-files.ts';

export interface Finished {
  readonly lines: readonly string[];
  readonly code: number | null;
  readonly wallS: number;
  /** Linux only, from its last reading while the process lived. */
  readonly cpuS: number;
  readonly peakMb: number;
}

export interface Running {
  readonly pid: number;
  readonly firstLine: Promise<string>;
  readonly finished: Promise<Finished>;
  stop(): Promise<Finished>;
}

const TICKS_PER_S = 100;

function usageOf(pid: number | undefined): Pick<Finished, 'cpuS' | 'peakMb'> | undefined {
  try {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
    const peakKb = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    return peakKb ? { cpuS: (Number(user) + Number(system)) / TICKS_PER_S, peakMb: Number(peakKb) / 1024 } : undefined;
  } catch {
    return undefined;
  }
}

export function startTurnscope(args: readonly (string | number)[], env: NodeJS.ProcessEnv = {}): Running {
  const startNs = hostNow();
  const child = spawn(process.execPath, [packageFile('dist', 'turnscope.js'), ...args.map(String)], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const lines: string[] = [];
  const output = createInterface({ input: child.stdout }).on('line', (line) => lines.push(line));
  let usage = { cpuS: Number.NaN, peakMb: Number.NaN };
  const meter = setInterval(() => {
    usage = usageOf(child.pid) ?? usage;
  }, 50);
  const finished = once(child, 'close').then(([code]) => {
    clearInterval(meter);
    return { lines, code, wallS: (hostNow() - startNs) / 1e9, ...usage };
  });
  return {
    pid: child.pid as number,
    firstLine: once(output, 'line').then(([line]) => line),
    finished,
    stop() {
      child.kill();
      return finished;
    },
  };
}

export function turnscope(args: readonly (string | number)[], env: NodeJS.ProcessEnv = {}): Promise<Finished> {
  return startTurnscope(args, env).finished;
}
