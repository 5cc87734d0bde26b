// A device call's raw capture. The two WAV files share one count of samples, on which each opening has its place.
//
//   NNNN.sent.wav      what was played
//   NNNN.heard.wav     what came in, and beside it the reference channel if there is one
//   NNNN.stamps.jsonl  each opening, each block's arrival, and each complaint of the driver
import * as z from 'zod';
import { bytesOf, interleave } from '../../audio/audio.ts';
import { openEndedWavHeader } from '../../audio/wav.ts';
import { nsSchema } from '../../capture/events.ts';
import type { Ns } from '../../time.ts';
import type { CallRecorder } from '../line.ts';
import type { DeviceSetup } from './options.ts';

export const DEVICE_FILES = { sent: 'sent.wav', heard: 'heard.wav', stamps: 'stamps.jsonl' } as const;

export const stampSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('opened'), sample: z.int().nonnegative() }),
  z.object({ type: z.literal('block'), at_ns: nsSchema }),
  z.object({ type: z.literal('fault'), reason: z.string() }),
]);
export type Stamp = z.infer<typeof stampSchema>;

export class DeviceRecording {
  readonly #recorder: CallRecorder;
  readonly #heardChannels: number;
  #heardLength = 0;

  constructor(recorder: CallRecorder, { sample_rate_hz, reference_channel }: DeviceSetup) {
    this.#recorder = recorder;
    this.#heardChannels = reference_channel === undefined ? 1 : 2;
    recorder.append(DEVICE_FILES.sent, openEndedWavHeader(1, sample_rate_hz));
    recorder.append(DEVICE_FILES.heard, openEndedWavHeader(this.#heardChannels, sample_rate_hz));
  }

  /** Output runs ahead of input, so the input that the last opening never gave is filled with silence. */
  opened(sample: number): void {
    this.#recorder.append(DEVICE_FILES.heard, new Uint8Array(2 * this.#heardChannels * (sample - this.#heardLength)));
    this.#heardLength = sample;
    this.#stamp({ type: 'opened', sample });
  }

  sent(block: Int16Array): void {
    this.#recorder.append(DEVICE_FILES.sent, bytesOf(block));
  }

  heard(block: Int16Array, reference: Int16Array | undefined, atNs: Ns): void {
    this.#recorder.append(DEVICE_FILES.heard, bytesOf(reference ? interleave([block, reference]) : block));
    this.#heardLength += block.length;
    this.#stamp({ type: 'block', at_ns: atNs });
  }

  fault(reason: string): void {
    this.#stamp({ type: 'fault', reason });
  }

  #stamp(stamp: Stamp): void {
    this.#recorder.append(DEVICE_FILES.stamps, Buffer.from(`${JSON.stringify(stamp)}\n`));
  }
}
