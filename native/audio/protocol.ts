// The messages between Turnscope and the process that holds an audio device. A process serves one request.
import type { HostNs } from '../clock.ts';

export interface DeviceInfo {
  readonly name: string;
  readonly host_api: string;
  readonly input_channels: number;
  readonly output_channels: number;
  readonly default_rate_hz: number;
  /** Those among the usual rates that it accepts. */
  readonly rates_hz: readonly number[];
}

export interface StreamSettings {
  readonly hostApi: string;
  readonly input: string;
  readonly output: string;
  readonly inputChannels: number;
  readonly outputChannels: number;
  readonly sampleRateHz: number;
  /** The driver's buffer. */
  readonly bufferFrames: number;
  /** Sound crosses between the processes in blocks of this many frames. */
  readonly blockFrames: number;
}

export type ToDevice =
  | { readonly type: 'list'; readonly withRates: boolean }
  /** `queued` is in place before the device starts. All sound is interleaved. */
  | { readonly type: 'open'; readonly settings: StreamSettings; readonly queued: readonly Int16Array[] }
  | { readonly type: 'output'; readonly frames: Int16Array }
  | { readonly type: 'close' };

export type FromDevice =
  | { readonly type: 'devices'; readonly devices: readonly DeviceInfo[] }
  | { readonly type: 'input'; readonly frames: Int16Array; readonly atNs: HostNs }
  /** The driver says that it lost or made up samples. The stream goes on. */
  | { readonly type: 'fault'; readonly reason: string }
  | { readonly type: 'failed'; readonly cause: 'no-driver' | 'device'; readonly reason: string };
