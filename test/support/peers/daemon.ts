// Runs another project's server for the length of a test.
import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Daemon {
  /** The end of what it has printed. */
  log(): string;
  stop(): Promise<void>;
}

/** Below the ports of RTP, and those that the system hands out, so that none is taken while a server starts. */
const PORTS = { first: 2000, last: 16_000 };
const START_TRIES = 300;

async function isFree(port: number): Promise<boolean> {
  const [udp, tcp] = [createSocket('udp4').bind(port, '127.0.0.1'), createServer().listen(port, '127.0.0.1')];
  const outcomes = await Promise.allSettled([once(udp, 'listening'), once(tcp, 'listening')]);
  await Promise.all([once(udp.close(), 'close'), once(tcp.close(), 'close')]);
  return outcomes.every(({ status }) => status === 'fulfilled');
}

/** The first of so many ports in a row that are free for both UDP and TCP. */
export async function freePorts(count: number): Promise<number> {
  const first = 2 * randomInt(PORTS.first / 2, PORTS.last / 2);
  const free = await Promise.all(Array.from({ length: count }, (_, step) => isFree(first + step)));
  return free.every(Boolean) ? first : freePorts(count);
}

function sipProbe(port: number): string {
  const uri = `sip:127.0.0.1:${port}`;
  return [
    `OPTIONS ${uri} SIP/2.0`,
    'Via: SIP/2.0/UDP 127.0.0.1;branch=z9hG4bKprobe;rport',
    `From: <${uri}>;tag=probe`,
    `To: <${uri}>`,
    'Call-ID: probe',
    'CSeq: 1 OPTIONS',
    'Max-Forwards: 1',
    'Content-Length: 0\r\n\r\n',
  ].join('\r\n');
}

/** Resolves once the server answers `probe` on its UDP port. */
export async function startDaemon(
  command: readonly (string | number)[],
  folder: string,
  port: number,
  probe = sipProbe(port),
): Promise<Daemon> {
  // The server is told to stop if this process dies.
  const child = spawn('setpriv', ['--pdeathsig', 'TERM', ...command.map(String)], {
    cwd: folder,
    env: { ...process.env, PATH: `${process.env.PATH}${delimiter}/usr/sbin` },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let log = '';
  for (const output of [child.stdout, child.stderr]) {
    output.on('data', (text) => {
      log = `${log}${text}`.slice(-20_000);
    });
  }
  const exited = once(child, 'exit');
  const stop = async (): Promise<void> => {
    child.kill();
    const impatient = setTimeout(() => child.kill('SIGKILL'), 3000);
    await exited;
    clearTimeout(impatient);
  };
  const socket = createSocket('udp4');
  const answered = once(socket, 'message').then(() => true);
  try {
    for (let tries = 0; tries < START_TRIES && child.exitCode === null; tries++) {
      socket.send(probe, port, '127.0.0.1');
      if (await Promise.race([answered, sleep(100)])) return { log: () => log, stop };
    }
  } finally {
    socket.close();
  }
  await stop();
  throw new Error(`${command[0]} did not start:\n${log}`);
}
