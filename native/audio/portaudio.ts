// naudiodon2's addon, loaded without the package's own entry point. That one needs a crash handler that cannot load
// under Electron, and wraps the addon in streams that end at the first underflow.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import koffi from 'koffi';
import type { DeviceInfo } from './protocol.ts';

const USUAL_RATES_HZ = [8000, 16_000, 32_000, 44_100, 48_000, 88_200, 96_000, 192_000];
const LIBRARY_FILES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'libportaudio.dylib',
  win32: 'portaudio_x64.dll',
};
const PA_INT16 = 8;

interface AddonDevice {
  readonly id: number;
  readonly name: string;
  readonly hostAPIName: string;
  readonly maxInputChannels: number;
  readonly maxOutputChannels: number;
  readonly defaultSampleRate: number;
}

/** `read` and `write` give the driver's complaint, if it has had one since the last call of either. */
export interface AddonStream {
  start(): void;
  read(bytes: number): Promise<{ err?: string; buf?: Buffer; finished?: boolean }>;
  write(frames: Buffer): Promise<string | undefined>;
  quit(how: 'WAIT' | 'ABORT'): Promise<void>;
}

export interface PortAudio {
  getDevices(): AddonDevice[];
  create(options: { inOptions: object; outOptions: object }): AddonStream;
  describeDevices(withRates: boolean): DeviceInfo[];
}

export function loadPortAudio(): PortAudio {
  const require = createRequire(import.meta.url);
  const addonPath = require
    .resolve('naudiodon2/build/Release/naudiodon.node')
    .replace(/\bapp\.asar(?=[/\\])/, '$&.unpacked');
  // The addon looks for its library where it was built, so a moved or packaged copy needs it loaded first.
  const library = koffi.load(join(dirname(addonPath), LIBRARY_FILES[process.platform] ?? 'libportaudio.so.2'));
  const addon: Omit<PortAudio, 'describeDevices'> = require(addonPath);
  koffi.struct('PaStreamParameters', {
    device: 'int',
    channels: 'int',
    format: 'ulong',
    latency: 'double',
    host: 'void *',
  });
  const checkFormat = library.func('int Pa_IsFormatSupported(PaStreamParameters *, PaStreamParameters *, double)');
  // Held until the process ends, so that the devices are scanned once and keep their numbers.
  library.func('int Pa_Initialize()')();

  const accepts = ({ id, maxInputChannels, maxOutputChannels }: AddonDevice, rateHz: number): boolean => {
    const side = { device: id, channels: 1, format: PA_INT16, latency: 0.1, host: null };
    return checkFormat(maxInputChannels > 0 ? side : null, maxOutputChannels > 0 ? side : null, rateHz) === 0;
  };
  return {
    getDevices: addon.getDevices,
    create: addon.create,
    describeDevices: (withRates) =>
      addon.getDevices().map((device) => ({
        name: device.name,
        host_api: device.hostAPIName,
        input_channels: device.maxInputChannels,
        output_channels: device.maxOutputChannels,
        default_rate_hz: device.defaultSampleRate,
        rates_hz: withRates ? USUAL_RATES_HZ.filter((rateHz) => accepts(device, rateHz)) : [],
      })),
  };
}
