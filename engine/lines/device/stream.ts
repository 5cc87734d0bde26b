// One opening of a device. Output and input run in step, so sound is placed and read by sample index alone.
import type { FromDevice, ToDevice } from '../../../native/audio/protocol.ts';
import { startChild } from '../../../native/child.ts';
import type { HostNs } from '../../../native/clock.ts';
import { channelOf, interleave } from '../../audio/audio.ts';
import { CallError } from '../../errors.ts';
import { samplesIn } from '../../time.ts';
import { noDriver, withPermissionAdvice } from './devices.ts';
import type { DeviceSetup } from './options.ts';

/** The driver loses samples without a word when its output runs dry, so this much always waits for it. */
export const QUEUED_MS = 500;
const BLOCK_MS = 20;
const START_WITHIN_MS = 15_000;
const SILENT_FOR_MS = 4000;
const EXIT_WITHIN_MS = 3000;

/** Whole buffers, of 20 ms or more together. */
export function blockFramesOf({ sample_rate_hz, buffer_frames }: DeviceSetup): number {
  return Math.ceil(samplesIn(BLOCK_MS, sample_rate_hz) / buffer_frames) * buffer_frames;
}

export function channelsOf({ channel, reference_channel }: DeviceSetup): number {
  return Math.max(channel, reference_channel ?? 0);
}

export interface StreamUser {
  /** Fills in the block of each output that starts at an index. False means that the output has ended. */
  play(channels: readonly Int16Array[], index: number): boolean;
  /** The next block of each input, and when its last sample came in. */
  heard(channels: readonly Int16Array[], atNs: HostNs): void;
  /** The driver says that it lost or made up samples. */
  fault(reason: string): void;
  /** The device would not open, or has gone. Nothing follows this. */
  failed(error: Error): void;
}

export class DeviceStream {
  readonly #child = startChild('device.child');
  readonly #exited = new Promise<void>((resolve) => this.#child.once('exit', () => resolve()));
  readonly #setup: DeviceSetup;
  readonly #user: StreamUser;
  readonly #inputChannels: number;
  #watchdog: NodeJS.Timeout | undefined;
  #written = 0;
  #closed = false;

  constructor(setup: DeviceSetup, user: StreamUser, inputChannels = channelsOf(setup)) {
    this.#setup = setup;
    this.#user = user;
    this.#inputChannels = inputChannels;
    this.#child.stderr?.resume();
    this.#child.on('message', (message: FromDevice) => this.#receive(message));
    // A failed send means that the process has gone, which its exit tells.
    this.#child.on('error', () => {});
    void this.#exited.then(() => this.#lose('its driver crashed or was killed'));
    const blockFrames = blockFramesOf(setup);
    const { host_api: hostApi, input, output, sample_rate_hz: sampleRateHz, buffer_frames: bufferFrames } = setup;
    const queued = Array.from({ length: Math.ceil(samplesIn(QUEUED_MS, sampleRateHz) / blockFrames) }, () =>
      this.#nextBlock(),
    );
    const outputChannels = channelsOf(setup);
    const settings = { hostApi, input, output, inputChannels, outputChannels, sampleRateHz, bufferFrames, blockFrames };
    this.#send({ type: 'open', settings, queued: queued.filter((block) => block !== undefined) });
    this.#expectInput(START_WITHIN_MS);
  }

  /** Resolves once the device is free. What is queued still plays. */
  async close(): Promise<void> {
    if (!this.#closed) this.#send({ type: 'close' });
    this.#closed = true;
    clearTimeout(this.#watchdog);
    const stuck = setTimeout(() => this.#child.kill('SIGKILL'), EXIT_WITHIN_MS);
    await this.#exited;
    clearTimeout(stuck);
  }

  #send(message: ToDevice): void {
    if (this.#child.connected) this.#child.send(message);
  }

  #nextBlock(): Int16Array | undefined {
    const blockFrames = blockFramesOf(this.#setup);
    const channels = Array.from({ length: channelsOf(this.#setup) }, () => new Int16Array(blockFrames));
    if (!this.#user.play(channels, this.#written)) return undefined;
    this.#written += blockFrames;
    return interleave(channels);
  }

  #receive(message: FromDevice): void {
    if (this.#closed) return;
    if (message.type === 'input') {
      this.#expectInput(SILENT_FOR_MS);
      const frames = this.#nextBlock();
      if (frames) this.#send({ type: 'output', frames });
      const count = this.#inputChannels;
      this.#user.heard(
        Array.from({ length: count }, (_, channel) => channelOf(message.frames, channel, count)),
        message.atNs,
      );
    } else if (message.type === 'fault') this.#user.fault(message.reason);
    else if (message.type === 'failed') {
      const { output, sample_rate_hz } = this.#setup;
      const remedy = 'Close other programs that use it, or choose a rate that "turnscope devices" lists.';
      const refusal = withPermissionAdvice(
        `${output} did not open at ${sample_rate_hz} Hz (${message.reason}). ${remedy}`,
      );
      this.#fail(message.cause === 'no-driver' ? noDriver(message.reason) : new CallError(refusal));
    }
  }

  #expectInput(withinMs: number): void {
    clearTimeout(this.#watchdog);
    // After a stall of this process, input that waits to be read gets its turn before the verdict.
    const watchdog = setTimeout(
      () => setImmediate(() => this.#watchdog === watchdog && this.#lose('it stopped giving sound')),
      withinMs,
    );
    this.#watchdog = watchdog;
  }

  #lose(why: string): void {
    this.#fail(new CallError(`The audio device ${this.#setup.input} was lost: ${why}. Check that it is plugged in.`));
  }

  #fail(error: Error): void {
    if (this.#closed) return;
    void this.close();
    this.#user.failed(error);
  }
}
