// Listing, metering and calibrating audio interfaces.
import { calibrateInterface } from '../../calibration/device/calibrate-interface.ts';
import { storedInterfaces, storeInterface } from '../../calibration/device/characterise.ts';
import { Probe } from '../../calibration/device/loopback.ts';
import { dbovOfPower, levelDbov } from '../../engine/analysis/levels.ts';
import { joinSamples } from '../../engine/audio/audio.ts';
import { InputError, validated } from '../../engine/errors.ts';
import { findDevice, fullName, listDevices, permissionAdvice } from '../../engine/lines/device/devices.ts';
import { isClipping, peakOfSamples } from '../../engine/lines/device/level-check.ts';
import { runStream } from '../../engine/lines/device/take.ts';
import {
  type CalibrateDeviceEvent,
  type CalibrateDeviceOptions,
  calibrateDeviceOptionsSchema,
  type InterfaceCalibration,
  type LevelsEvent,
  type ListedDevice,
  type MeterOptions,
  meterOptionsSchema,
} from './device-options.ts';
import type { Job } from './job.ts';

const BLOCKS_IN_A_READING = 4;

/** `advice` comes where there is nothing to listen with. */
export async function devices(): Promise<{ devices: ListedDevice[]; advice?: string }> {
  const devices = (await listDevices(true)).map((device) => ({ ...device, full_name: fullName(device) }));
  if (devices.some(({ input_channels }) => input_channels > 0)) return { devices };
  const remedy = permissionAdvice() ?? 'Plug one in, and close other programs that hold it.';
  return { devices, advice: `No audio ${devices.length > 0 ? 'input' : 'device'} was found. ${remedy}` };
}

export async function interfaceCalibrations(): Promise<InterfaceCalibration[]> {
  return storedInterfaces();
}

/** Turns blocks of input into readings of a meter. */
function metering(progress: (event: LevelsEvent) => void): (channels: readonly Int16Array[]) => void {
  const blocks: (readonly Int16Array[])[] = [];
  return (channels) => {
    if (blocks.push(channels) < BLOCKS_IN_A_READING) return;
    const inputs = channels.map((_, channel) => {
      const samples = joinSamples(blocks.map((block) => block[channel]));
      const peakDbov = dbovOfPower(peakOfSamples(samples) ** 2);
      return { rmsDbov: levelDbov(samples), peakDbov, clipping: isClipping(samples) };
    });
    blocks.length = 0;
    progress({ type: 'levels', inputs });
  };
}

/** Shows the level of each input until it is stopped. */
export const meter: Job<MeterOptions, LevelsEvent, void> = async (input, { signal, progress }) => {
  const { name, device, testSound } = validated(meterOptionsSchema, input, 'meter');
  const { setup, inputChannels } = await findDevice(name, device);
  const sounding = testSound ? [setup.channel, setup.reference_channel ?? []].flat() : [];
  const show = metering(progress);
  await runStream(setup, signal, inputChannels, {
    play(outputs, index) {
      for (const channel of sounding)
        outputs[channel - 1].set(new Probe(setup, channel).samples(index, outputs[0].length));
      return true;
    },
    heard(channels) {
      show(channels);
      return false;
    },
    fault() {},
  });
};

/** Measures a loop on an interface, and stores the result for the runs that it fits. */
export const calibrateDevice: Job<CalibrateDeviceOptions, CalibrateDeviceEvent, InterfaceCalibration> = async (
  input,
  { signal, progress },
) => {
  const { name, device } = validated(calibrateDeviceOptionsSchema, input, 'calibrate');
  const found = await findDevice(name, device);
  if (found.air && found.distanceM === undefined) {
    throw new InputError(
      'Through air, give the distance from the loudspeaker to the microphone with --distance. If the loop is a cable, give --no-air.',
    );
  }
  const calibration = await calibrateInterface(found, {
    signal,
    opening: (done, total) => progress({ type: 'opening', done, total }),
    heard: metering(progress),
  });
  storeInterface(calibration);
  return calibration;
};
