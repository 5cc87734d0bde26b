// A short recording from one opening of a device, made while something known plays.
import { once } from 'node:events';
import { joinSamples } from '../../audio/audio.ts';
import type { DeviceSetup } from './options.ts';
import { DeviceStream } from './stream.ts';

export interface TakePlan {
  /** Fills in the block of each output that starts at an index. False means that the output has ended. */
  play(channels: readonly Int16Array[], index: number): boolean;
  /** Is told of each block, with the length so far, and says whether that is enough. */
  heard(channels: readonly Int16Array[], length: number): boolean;
  readonly inputChannels?: number;
}

export interface Take {
  readonly channels: readonly Int16Array[];
  /** The input's length at each complaint of the driver. */
  readonly faultsAt: readonly number[];
}

/** A stop ends it early, with what it has. */
export async function recordTake(setup: DeviceSetup, plan: TakePlan, signal: AbortSignal): Promise<Take> {
  const blocks: (readonly Int16Array[])[] = [];
  const faultsAt: number[] = [];
  let length = 0;
  await runStream(setup, signal, plan.inputChannels, {
    play: plan.play,
    fault: () => faultsAt.push(length),
    heard(channels) {
      blocks.push(channels);
      length += channels[0].length;
      return plan.heard(channels, length);
    },
  });
  const channels = (blocks[0] ?? []).map((_, channel) => joinSamples(blocks.map((block) => block[channel])));
  return { channels, faultsAt };
}

/** Keeps a device open until `heard` says that it is enough, or the signal aborts. */
export async function runStream(
  setup: DeviceSetup,
  signal: AbortSignal,
  inputChannels: number | undefined,
  { play, heard, fault }: Pick<TakePlan, 'play'> & { heard(channels: readonly Int16Array[]): boolean; fault(): void },
): Promise<void> {
  if (signal.aborted) return;
  const over = new AbortController();
  let failure: Error | undefined;
  const failed = (error: Error): void => {
    failure = error;
    over.abort();
  };
  const stream = new DeviceStream(
    setup,
    { play, fault, failed, heard: (all) => heard(all) && over.abort() },
    inputChannels,
  );
  await Promise.race([once(over.signal, 'abort'), once(signal, 'abort', { signal: over.signal }).catch(() => {})]);
  await stream.close();
  if (failure) throw failure;
}
