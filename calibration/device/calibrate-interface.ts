// Finds an interface's round trip through a loop, in several openings, and names what is wrong with the wiring.

import { floorDbov } from '../../engine/analysis/rumble.ts';
import { CallError, InputError } from '../../engine/errors.ts';
import { type FoundDevice, noReference, withPermissionAdvice } from '../../engine/lines/device/devices.ts';
import { isClipping, peakOfSamples } from '../../engine/lines/device/level-check.ts';
import { percentile, tidy } from '../../engine/statistics.ts';
import { thisHost } from '../../engine/this-host.ts';
import { durationMs } from '../../engine/time.ts';
import { LONGEST_LOOP_MS, type LoopTake, takeLoop } from './loopback.ts';
import { impulseResponse, type LoopReading, readLoop } from './reading.ts';
import { INTERFACE_FORMAT, type InterfaceCalibration } from './record.ts';

/** A long loop is waited out in each opening, so it gets fewer. */
const OPENINGS = { usual: 3, ofLongLoop: 2 };
const LONG_LOOP_MS = 500;
const MOST_GLITCHES = 4;
/** Two devices have two clocks, whose drift needs a longer look. */
const PIECES = { first: 5, firstOfTwoClocks: 25, later: 3 };
/** A signal this much weaker than it left has leaked across, and come through no cable. */
const CROSSTALK_DB = -55;
const WEAK_OVER_NOISE_DB = 15;
export const LONG_FOR_AN_INTERFACE_MS = 300;

export interface InterfaceControl {
  readonly signal: AbortSignal;
  opening(done: number, total: number): void;
  heard(channels: readonly Int16Array[]): void;
}

const decibels = (gain: number): number => 20 * Math.log10(Math.abs(gain));

/** Listens on the other inputs too, to tell a cable in the wrong socket from none. */
async function whyNothingCameBack(device: FoundDevice, signal: AbortSignal): Promise<InputError> {
  const { setup, inputChannels, distanceM } = device;
  const { channel, input, output } = setup;
  const { channels, probe } = await takeLoop(setup, { pieces: 1, inputChannels }, signal);
  const gainsDb = channels.map((heard) => {
    const roughly = probe.search(heard);
    return roughly === undefined ? -Infinity : decibels(probe.arrival(heard, probe.quietSamples, roughly).gain);
  });
  const loudest = gainsDb.indexOf(Math.max(...gainsDb)) + 1;
  if (loudest !== channel && gainsDb[loudest - 1] > CROSSTALK_DB) {
    return new InputError(
      `Wrong channel: output ${channel} of ${output} came back on input ${loudest}. Move the cable to input ${channel}.`,
    );
  }
  const remedy =
    distanceM === undefined
      ? `The loopback cable is missing or muted: connect output ${channel} to input ${channel}.`
      : 'Move the microphone closer to the loudspeaker, or raise --level.';
  const message = `Nothing came back on input ${channel} of ${input} within ${LONGEST_LOOP_MS} ms. ${remedy}`;
  const deaf = channels.every((heard) => peakOfSamples(heard) === 0);
  return new InputError(withPermissionAdvice(message, deaf));
}

type Opened = readonly { readonly take: LoopTake; readonly reading: LoopReading }[];

async function readOpenings(device: FoundDevice, { signal, opening, heard }: InterfaceControl): Promise<Opened> {
  const { setup } = device;
  const opened: Opened[number][] = [];
  let expectedSamples: number | undefined;
  let total = OPENINGS.usual;
  for (let glitches = 0; opened.length < total;) {
    opening(opened.length, total);
    const first = setup.input === setup.output ? PIECES.first : PIECES.firstOfTwoClocks;
    const pieces = opened.length === 0 ? first : PIECES.later;
    const take = await takeLoop(setup, { pieces, expectedSamples, heard }, signal);
    if (signal.aborted) throw new CallError('The calibration was stopped, and nothing was stored.');
    const reading = readLoop(take, pieces, setup);
    const leaked =
      typeof reading !== 'string' && device.distanceM === undefined && decibels(reading.gain) < CROSSTALK_DB;
    if (leaked || (take.roundTripSamples === undefined && opened.length === 0))
      throw await whyNothingCameBack(device, signal);
    if (reading === 'no-reference' && opened.length === 0) throw new InputError(noReference(setup));
    expectedSamples = typeof reading === 'string' ? undefined : take.roundTripSamples;
    if (durationMs(expectedSamples ?? 0, setup.sample_rate_hz) > LONG_LOOP_MS) total = OPENINGS.ofLongLoop;
    if (typeof reading !== 'string') opened.push({ take, reading });
    else if (++glitches >= MOST_GLITCHES) {
      throw new CallError(
        `The round trip of ${setup.input} does not hold still, so it is losing samples or the signal is too weak. ` +
          'Raise --buffer or --level, or close other programs.',
      );
    }
  }
  opening(total, total);
  return opened;
}

function warningsFor(found: Omit<InterfaceCalibration, 'warnings'>): string[] {
  const { clipping, level_dbov, noise_floor_dbov, round_trip_ms, reference_channel } = found;
  return [
    clipping && 'The input clips. Turn its gain down, or lower --level.',
    level_dbov - noise_floor_dbov < WEAK_OVER_NOISE_DB &&
      "The signal is weak. Turn the input's gain up, or raise --level.",
    reference_channel === undefined &&
      round_trip_ms > LONG_FOR_AN_INTERFACE_MS &&
      'That is long for an interface. Runs will subtract all of it, so if anything else is in the loop, calibrate again without it.',
  ].filter((warning) => typeof warning === 'string');
}

export async function calibrateInterface(
  device: FoundDevice,
  control: InterfaceControl,
): Promise<InterfaceCalibration> {
  const { setup, distanceM } = device;
  const { host_api, output, input, sample_rate_hz, buffer_frames, channel, reference_channel } = setup;
  const opened = await readOpenings(device, control);
  const [{ take, reading }] = opened;
  const roundTrips = opened.map((one) => tidy(one.reading.roundTripSamples));
  const loopDelays = opened.flatMap((one) => one.reading.loopDelaySamples ?? []);
  const [roundTrip, loopDelay] = [percentile(roundTrips, 50), percentile(loopDelays, 50)];
  const inMs = (samples: number): number => tidy(durationMs(samples, sample_rate_hz));
  const heard = opened.map((one) => one.take.channels[channel - 1]);
  const found = {
    format: INTERFACE_FORMAT,
    measured_unix_ms: Date.now(),
    host_id: thisHost().id,
    ...{ host_api, output, input, sample_rate_hz, buffer_frames, channel, reference_channel },
    distance_m: distanceM,
    round_trip_samples: roundTrip,
    round_trip_ms: inMs(roundTrip),
    ...(loopDelays.length > 0 && { loop_delay_samples: tidy(loopDelay), loop_delay_ms: inMs(loopDelay) }),
    openings_samples: roundTrips,
    repeat_spread_samples: tidy(Math.max(...opened.map((one) => one.reading.spreadSamples))),
    reopen_spread_samples: tidy(Math.max(...roundTrips) - Math.min(...roundTrips)),
    drift_ppm: tidy(reading.driftPpm),
    drift_error_ppm: tidy(reading.driftErrorPpm),
    level_dbov: tidy(take.probe.levelDbov + decibels(reading.gain)),
    gain_db: tidy(decibels(reading.gain)),
    noise_floor_dbov: tidy(Math.min(...heard.map((samples) => floorDbov({ samples, sampleRateHz: sample_rate_hz })))),
    clipping: heard.some(isClipping),
    polarity: reading.gain < 0 ? 'inverted' : 'normal',
    impulse_response: impulseResponse(take, reading, setup),
  } as const;
  return { ...found, warnings: warningsFor(found) };
}
