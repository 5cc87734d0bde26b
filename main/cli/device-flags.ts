// The flags that say how an audio interface is wired and driven.
import type { Command } from 'commander';
import type { DeviceOptions } from '../../engine/lines/device/options.ts';
import { number } from './values.ts';

export interface DeviceFlags extends Partial<Pick<DeviceOptions, 'input' | 'channel' | 'referenceChannel' | 'air'>> {
  readonly sampleRate?: number;
  readonly buffer?: number;
  readonly level?: number;
  readonly distance?: number;
}

export function withDeviceFlags(command: Command): Command {
  return command
    .optionsGroup('Audio device:')
    .option('--channel <n>', 'the output and input to use (default: 1)', number)
    .option('--reference-channel <n>', "a spare channel, looped back, which cancels the interface's delay", number)
    .option('--input <name>', 'the device that listens, if it is not the one that plays')
    .option('--sample-rate <hz>', "(default: the device's own)", number)
    .option('--buffer <frames>', "the driver's buffer (default: 1024)", number)
    .option('--level <dB>', 'the gain on all that is played, up to 0 (default: -10, and 0 for respond)', number)
    .option('--air', 'the sound goes through a loudspeaker and a microphone (default with --input)')
    .option('--no-air', 'the sound goes through cables only')
    .option('--distance <m>', 'through air: to what is measured, or in a calibration, to the microphone', number);
}

export function deviceOptionsFrom(flags: DeviceFlags): Partial<DeviceOptions> {
  const { input, channel, referenceChannel, air, sampleRate, buffer, level, distance } = flags;
  const driving = { sampleRateHz: sampleRate, bufferFrames: buffer, levelDb: level };
  return { input, channel, referenceChannel, air, distanceM: distance, ...driving };
}
