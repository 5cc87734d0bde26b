import { accessSync, constants, existsSync, readdirSync } from 'node:fs';
import type { DeviceInfo, FromDevice } from '../../../native/audio/protocol.ts';
import { startChild } from '../../../native/child.ts';
import { InputError } from '../../errors.ts';
import type { DeviceOptions, DeviceSetup } from './options.ts';

/** Trying each rate opens each device many times, which a sound server takes its time over. */
const LIST_WITHIN_MS = 60_000;
const SAFE_LEVEL_DB = -10;
/** A sound server offers far more channels than are real. */
const MOST_WATCHED_INPUTS = 8;

export function noDriver(reason: string): InputError {
  return new InputError(
    `Audio devices need the optional package naudiodon2, which did not load (${reason}). It is compiled when Turnscope ` +
      'is installed: install Python, a C++ compiler and, on Linux, libasound2, then install Turnscope again.',
  );
}

/**
 * What a user can do where the system may be keeping the microphone from Turnscope. macOS and Windows do not say so,
 * and are suspected only where Turnscope is `deaf`: no input is there, opens, or gives more than zeros.
 */
export function permissionAdvice(deaf = true): string | undefined {
  if (deaf && process.platform === 'darwin') {
    return 'Microphone permission may be denied: allow this app or terminal in System Settings, Privacy & Security, Microphone.';
  }
  if (deaf && process.platform === 'win32') {
    return 'Microphone permission may be denied: allow desktop apps in Settings, Privacy & security, Microphone.';
  }
  try {
    const nodes = existsSync('/dev/snd') ? readdirSync('/dev/snd') : [];
    for (const node of nodes)
      if (/^pcm.*c$/.test(node)) accessSync(`/dev/snd/${node}`, constants.R_OK | constants.W_OK);
    return undefined;
  } catch {
    return 'Microphone permission is denied on /dev/snd: add this user to the audio group, and log in again.';
  }
}

export function withPermissionAdvice(message: string, deaf = true): string {
  return `${message} ${permissionAdvice(deaf) ?? ''}`.trim();
}

export function noReference({ input, reference_channel: channel }: DeviceSetup): string {
  const remedy = `Connect output ${channel} to input ${channel} with a cable, or leave out --reference-channel.`;
  return withPermissionAdvice(`Nothing came back on reference channel ${channel} of ${input}. ${remedy}`);
}

export function listDevices(withRates: boolean): Promise<readonly DeviceInfo[]> {
  const child = startChild('device.child');
  child.stderr?.resume();
  const stuck = setTimeout(() => child.kill('SIGKILL'), LIST_WITHIN_MS);
  let answer: FromDevice | undefined;
  child.on('message', (message: FromDevice) => {
    answer = message;
    child.send({ type: 'close' });
  });
  child.send({ type: 'list', withRates });
  return new Promise<readonly DeviceInfo[]>((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', () => {
      if (answer?.type === 'devices') resolve(answer.devices);
      else if (answer?.type === 'failed' && answer.cause === 'no-driver') reject(noDriver(answer.reason));
      else
        reject(
          new InputError('The audio driver crashed or hung while it listed the devices. Unplug them, and try again.'),
        );
    });
  }).finally(() => clearTimeout(stuck));
}

/** Windows offers each device through several host APIs, under one name. */
export function fullName({ name, host_api }: DeviceInfo): string {
  return `${name} [${host_api}]`;
}

/** The one device that a name, or a part of one, stands for. It is never the default device. */
export function chooseDevice(devices: readonly DeviceInfo[], wanted: string, side: 'input' | 'output'): DeviceInfo {
  const able = devices.filter((device) => device[`${side}_channels`] > 0);
  const exactIn = (some: readonly DeviceInfo[]): DeviceInfo[] =>
    some.filter((device) => device.name === wanted || fullName(device) === wanted);
  const partial = able.filter(
    (device) => wanted !== '' && fullName(device).toLowerCase().includes(wanted.toLowerCase()),
  );
  const matches = exactIn(devices).length > 0 ? exactIn(able) : partial;
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    throw new InputError(
      `"${wanted}" fits several ${side}s: ${matches.map(fullName).join(', ')}. Give one of these in full.`,
    );
  }
  const remedy = side === 'input' ? 'Name the device that listens with --input.' : 'Check the name.';
  const known =
    able.length > 0 ? `The ${side}s are: ${able.map(fullName).join(', ')}.` : `This machine shows no ${side}.`;
  const deaf = side === 'input' && able.length === 0;
  throw new InputError(withPermissionAdvice(`No audio ${side} is named "${wanted}". ${known} ${remedy}`, deaf));
}

export interface FoundDevice {
  /** It takes no delay out yet. */
  readonly setup: DeviceSetup;
  /** How many inputs a meter shows, and a search for a misplaced cable listens to. */
  readonly inputChannels: number;
  readonly air: boolean;
  readonly distanceM: number | undefined;
}

export async function findDevice(name: string, options: DeviceOptions): Promise<FoundDevice> {
  const { channel, referenceChannel } = options;
  if (channel === referenceChannel) {
    throw new InputError(`Channel ${channel} cannot also be the reference channel. Loop back a spare one.`);
  }
  const devices = await listDevices(false);
  const output = chooseDevice(devices, name.replace(/^device:/i, '').trim(), 'output');
  // One stream drives both, and it cannot span two host APIs.
  const sameApi = devices.filter(({ host_api }) => host_api === output.host_api);
  const input = chooseDevice(sameApi, options.input ?? output.name, 'input');
  const highest = Math.max(channel, referenceChannel ?? 0);
  if (highest > Math.min(input.input_channels, output.output_channels)) {
    throw new InputError(
      `There is no channel ${highest}: ${output.name} has ${output.output_channels} outputs, and ${input.name} ${input.input_channels} inputs.`,
    );
  }
  const setup: DeviceSetup = {
    kind: 'device',
    host_api: output.host_api,
    output: output.name,
    input: input.name,
    sample_rate_hz: options.sampleRateHz ?? output.default_rate_hz,
    buffer_frames: options.bufferFrames,
    channel,
    reference_channel: referenceChannel,
    level_db: options.levelDb ?? SAFE_LEVEL_DB,
    round_trip_samples: 0,
    drift_ppm: 0,
    beyond_ms: 0,
  };
  const { distanceM } = options;
  if (options.air === false && distanceM !== undefined) {
    throw new InputError('A distance is for sound that goes through air. Leave out --distance or --no-air.');
  }
  const air = options.air ?? (distanceM !== undefined || input !== output);
  return {
    setup,
    inputChannels: Math.max(highest, Math.min(input.input_channels, MOST_WATCHED_INPUTS)),
    air,
    distanceM,
  };
}
