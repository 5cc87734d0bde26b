// A target that is a command of the user's, which prints an address for each call.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { basename } from 'node:path';
import { CallError, InputError } from '../../../engine/errors.ts';
import type { Dialer } from '../../../engine/lines/line.ts';
import { sha256Of } from '../../../engine/sha256.ts';
import { unconfirmedHosts } from '../conduct.ts';
import type { CallOptions } from '../measure-options.ts';
import type { Route } from './route.ts';
import { routeTo } from './routes.ts';

const TIMEOUT_S = 30;
const MOST_OUTPUT = 100_000;
const ADDRESS = /^"?((?:sips?|wss?|rtp):\S+?)"?$/i;

/** An address may cost money, so the one that was fetched to learn the route is kept for the first call. */
const unused = new Map<string, string>();

/** The shell's children too, where the system has process groups. */
function end(child: ChildProcess): void {
  if (child.exitCode !== null && child.stdout?.readableEnded) return;
  if (process.platform === 'win32' || child.pid === undefined) child.kill();
  else {
    try {
      process.kill(-child.pid, 'SIGKILL');
    } catch {
      // They have all gone by themselves.
    }
  }
}

/** Nothing that the command prints goes into a message, since it may hold a token. */
async function addressFrom(command: string, cwd: string | undefined, stop?: AbortSignal): Promise<string> {
  const detached = process.platform !== 'win32';
  const child = spawn(command, { shell: true, cwd, detached, windowsHide: true, stdio: ['ignore', 'pipe', 'inherit'] });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output = `${output}${text}`.slice(-MOST_OUTPUT);
  });
  const failed = (how: string): CallError =>
    new CallError(`The target's command ${how}. Run it by itself, and check that it prints one address on a line.`);
  const late = AbortSignal.timeout(TIMEOUT_S * 1000);
  const [code] = await once(child, 'close', { signal: stop ? AbortSignal.any([stop, late]) : late }).catch(() => {
    end(child);
    stop?.throwIfAborted();
    throw failed(late.aborted ? `did not finish in ${TIMEOUT_S} s` : 'could not be started');
  });
  if (code !== 0) throw failed(`failed with exit code ${code}`);
  const addresses = new Set(output.split('\n').flatMap((line) => ADDRESS.exec(line.trim())?.[1] ?? []));
  if (addresses.size !== 1) throw failed(`printed ${addresses.size || 'no'} sip:, ws: or rtp: addresses`);
  return [...addresses][0];
}

/** A command's arguments may hold a key, so a run names it by its program and a hash. */
function labelOf(command: string): string {
  const program = /^[\w./\\:-]+(?=\s|$)/.exec(command)?.[0] ?? 'shell';
  return `command:${basename(program)}#${sha256Of(command).slice(0, 8)}`;
}

function asBadInput({ message }: Error): never {
  throw new InputError(message);
}

export async function commandRoute(options: CallOptions): Promise<Route> {
  const command = options.target.replace(/^command:\s*/i, '');
  const key = `${options.commandFolder} ${command}`;
  const fetchAddress = (signal?: AbortSignal): Promise<string> => addressFrom(command, options.commandFolder, signal);
  // A mock engine goes round the whole route, and not round each call's.
  const routeAt = (target: string): Promise<Route> => routeTo({ ...options, target, mockEngine: undefined });
  const address = unused.get(key) ?? (await fetchAddress().catch(asBadInput));
  unused.set(key, address);
  const first = await routeAt(address);

  async function nextRoute(signal: AbortSignal): Promise<Route> {
    const route = await routeAt(await fetchAddress(signal));
    if (route.line.kind !== first.line.kind) {
      throw new CallError("The target's command printed another kind of address than at first. Keep it to one kind.");
    }
    const [host] = options.authorised ? [] : unconfirmedHosts(route);
    if (host) throw new CallError(`The target's command led to ${host}, which was not confirmed. Add --authorised.`);
    return route;
  }

  return {
    ...first,
    target: labelOf(command),
    async open(control) {
      // It is opened early to tell the rate, so that the stimuli are resampled before any call.
      const firstDialer = await first.open(control);
      const open = new Set<Dialer>([firstDialer]);
      return {
        sampleRateHz: firstDialer.sampleRateHz,
        async dial(context, signal) {
          const dialer = unused.delete(key)
            ? firstDialer
            : await nextRoute(signal)
                .then((route) => route.open(control))
                .catch((error) => Promise.reject(error instanceof InputError ? new CallError(error.message) : error));
          const close = async (): Promise<void> => void (open.delete(dialer) && (await dialer.close()));
          open.add(dialer);
          const line = await dialer.dial(context, signal).catch((error) => close().then(() => Promise.reject(error)));
          const hangUp = line.hangUp.bind(line);
          return Object.assign(line, { hangUp: () => hangUp().then(close) });
        },
        close: async () => void (await Promise.all([...open].map((dialer) => dialer.close()))),
      };
    },
  };
}
