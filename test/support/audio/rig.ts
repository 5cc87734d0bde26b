// Virtual audio interfaces, for a machine with no sound card: duplex ALSA devices of two channels, on a JACK server of
// their own, with cables whose delay is known to the sample. A program sees them through the rig's `env`.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { packageFile } from '../../../native/package-files.ts';

export const RIG_NEEDS = ['jackd', 'cc', 'setpriv'];
/** Options for a test, which may have to wait for a server that another test holds. */
export const RIG_TEST = { concurrent: true, timeout: 200_000 };
export const RIG_RATE_HZ = 48_000;
const PERIOD_FRAMES = 1024;
/** JACK has eight places for servers on a machine, and gives a dead one's back only to a server of the same name. */
const SERVER_NAMES = Array.from({ length: 6 }, (_, place) => `turnscope-test-${place}`);

const run = promisify(execFile);

/** A device's name and one of its channels, such as `desk:1`. */
export type Socket = `${string}:${1 | 2}`;

export interface Cable {
  readonly delaySamples?: number;
  /** Negative turns the sound upside down, and 0 pulls the cable out. */
  readonly gain?: number;
  readonly driftPpm?: number;
}

export interface Rig {
  readonly env: Record<string, string>;
  /** Runs a cable from an output to an input, in place of any that joined the two. It works while sound plays. */
  wire(output: Socket, input: Socket, cable?: Cable): Promise<void>;
  /** Peaks, where 1 is full scale. */
  addNoise(input: Socket, hiss: number, hum: number): Promise<void>;
  /** The JACK ports behind a socket, for programs that speak JACK themselves. */
  portsOf(socket: Socket): { readonly output: string; readonly input: string };
  stop(): Promise<void>;
}

/** An abstract socket is the lock, since the system frees it however its holder ends. */
async function takeServerName(): Promise<{ name: string; release(): void }> {
  for (;;) {
    for (const name of SERVER_NAMES) {
      const lock = createServer().listen(`\0${name}`).unref();
      if (await once(lock, 'listening').catch(() => false)) return { name, release: () => lock.close() };
    }
    await sleep(200);
  }
}

/** The table keeps a mono program on channel 1, where ALSA would mix the two. */
function alsaDevice(name: string, portsOf: Rig['portsOf']): string {
  const [first, second] = [portsOf(`${name}:1`), portsOf(`${name}:2`)];
  return `pcm.${name} {
    type plug
    ttable.0.0 1
    ttable.1.1 1
    slave.channels 2
    slave.pcm.type jack
    slave.pcm.playback_ports { 0 "${first.output}" 1 "${second.output}" }
    slave.pcm.capture_ports { 0 "${first.input}" 1 "${second.input}" }
  }\n`;
}

/** Each device starts with its channel 2 looped back, as a reference, and nothing on its channel 1. */
export async function startRig(devices: readonly string[]): Promise<Rig> {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-rig-'));
  const [program, configuration] = [join(folder, 'patch-bay'), join(folder, 'alsa.conf')];
  await run('cc', ['-O1', '-o', program, packageFile('test/support/audio/patch-bay.c'), '-ljack', '-lm']);
  const { name, release } = await takeServerName();
  const env = {
    JACK_DEFAULT_SERVER: name,
    JACK_NO_START_SERVER: '1',
    JACK_NO_AUDIO_RESERVATION: '1',
    ALSA_CONFIG_PATH: configuration,
  };
  const inRig = { env: { ...process.env, ...env } };
  const indexOf = (socket: Socket): number => 2 * devices.indexOf(socket.slice(0, -2)) + Number(socket.at(-1)) - 1;
  const portsOf: Rig['portsOf'] = (socket) => ({
    output: `${name}-bay:in_${indexOf(socket)}`,
    input: `${name}-bay:out_${indexOf(socket)}`,
  });
  writeFileSync(configuration, devices.map((device) => alsaDevice(device, portsOf)).join(''));

  // In synchronous mode the server waits for a late program, so a busy machine loses time and not samples.
  // Each client locks the memory of every possible port as it opens, so few ports make a device open sooner.
  const driver = ['-d', 'dummy', '-r', `${RIG_RATE_HZ}`, '-p', `${PERIOD_FRAMES}`];
  const jackd = ['jackd', '--name', name, '--sync', '--port-max', '64', ...driver];
  const server = spawn('setpriv', ['--pdeathsig', 'TERM', ...jackd], { ...inRig, stdio: 'ignore' });
  const serverGone = once(server, 'exit');
  const bay = spawn(program, [`${name}-bay`, `${2 * devices.length}`], { ...inRig, stdio: ['pipe', 'pipe', 'ignore'] });
  const bayGone = once(bay, 'exit');
  const answers = createInterface({ input: bay.stdout })[Symbol.asyncIterator]();
  const command = async (...words: (string | number)[]): Promise<void> => {
    if (words.length > 0) bay.stdin.write(`${words.join(' ')}\n`);
    if ((await answers.next()).done) throw new Error(`The patch bay has gone. Try ${jackd.join(' ')}`);
  };
  const wire: Rig['wire'] = (output, input, { delaySamples = 0, gain = 1, driftPpm = 0 } = {}) =>
    command('wire', indexOf(output), indexOf(input), delaySamples, gain, driftPpm);
  await command();
  for (const device of devices) await wire(`${device}:2`, `${device}:2`);
  return {
    env,
    wire,
    portsOf,
    addNoise: (input, hiss, hum) => command('noise', indexOf(input), hiss, hum),
    async stop() {
      bay.stdin.end();
      await bayGone;
      server.kill();
      await serverGone;
      release();
      rmSync(folder, { recursive: true });
    },
  };
}

export async function withRig<Result>(
  devices: readonly string[],
  body: (rig: Rig) => Promise<Result>,
): Promise<Result> {
  const rig = await startRig(devices);
  return body(rig).finally(rig.stop);
}

/** Channel 1 of each device goes to channel 1 of the other. */
export async function crossWire(rig: Rig, one: string, other: string): Promise<void> {
  await rig.wire(`${one}:1`, `${other}:1`);
  await rig.wire(`${other}:1`, `${one}:1`);
}
