// What is known of the delay that an interface adds, and so what a figure that was taken through it may claim.
import type { InstrumentError } from '../../engine/capture/instrument-error.ts';
import type { FoundDevice } from '../../engine/lines/device/devices.ts';
import type { DeviceSetup } from '../../engine/lines/device/options.ts';
import { milliseconds } from '../../engine/report/words.ts';
import { tidy } from '../../engine/statistics.ts';
import { durationMs } from '../../engine/time.ts';
import { isFresh, storedIn, storeIn } from '../store.ts';
import { type InterfaceCalibration, interfaceCalibrationSchema } from './record.ts';

const FOLDER = 'interfaces';
/** At 20 °C. It changes by 0.17% for each degree. */
const SOUND_M_PER_S = 343;
/** A declared distance is taken to be right to within this, and this share of itself. */
const DISTANCE_ERROR = { metres: 0.02, share: 0.03 };
/** One device has one clock, so a smaller drift is only the measurement's own noise. */
const LEAST_DRIFT_PPM = 1;

export function storeInterface(calibration: InterfaceCalibration): void {
  storeIn(FOLDER, calibration);
}

/** This host's, newest first. */
export function storedInterfaces(): InterfaceCalibration[] {
  return storedIn(FOLDER, interfaceCalibrationSchema);
}

export interface Characterisation {
  /** With all that is known to be no part of the wait set to be taken out. */
  readonly setup: DeviceSetup;
  /** What is taken out, in sentences. */
  readonly notes: string;
  /** Why figures are only upper bounds, and what would make them estimates. */
  readonly uncharacterised?: string;
  readonly uncertaintyMs: number;
  /** The calibration that gives the round trip, where no reference channel does. */
  readonly stored?: InterfaceCalibration;
}

const flightMs = (metres: number): number => (1000 * metres) / SOUND_M_PER_S;
const flightErrorMs = (metres: number): number => flightMs(DISTANCE_ERROR.metres + DISTANCE_ERROR.share * metres);

function whyNone({ setup }: FoundDevice, others: readonly InterfaceCalibration[]): string {
  const [other] = others;
  const cause = other
    ? `The interface's calibration is for ${other.sample_rate_hz} Hz and a buffer of ${other.buffer_frames}, or over 30 days old, and this run has ${setup.sample_rate_hz} Hz and ${setup.buffer_frames}.`
    : "The interface's own delay is unknown.";
  return `${cause} Loop back a spare channel and give --reference-channel, or first run turnscope calibrate --device NAME with a loopback cable.`;
}

function byReference({ setup }: FoundDevice): Characterisation {
  const notes = `The interface's own delay is taken out by reference channel ${setup.reference_channel}.`;
  return { setup, notes, uncertaintyMs: 0 };
}

function byStored({ setup }: FoundDevice, stored: InterfaceCalibration, longestCallS: number): Characterisation {
  const { round_trip_samples, loop_delay_samples = 0, distance_m, drift_ppm, drift_error_ppm } = stored;
  const rateHz = setup.sample_rate_hz;
  // Through air the loudspeaker and microphone stay in. By cable, whatever else was in the loop is left out.
  const notOwn = distance_m === undefined ? loop_delay_samples : (flightMs(distance_m) * rateHz) / 1000;
  const drifts = setup.input !== setup.output || Math.abs(drift_ppm) > Math.max(LEAST_DRIFT_PPM, 3 * drift_error_ppm);
  // A driver can start a whole buffer out of step, even if it never did while it was calibrated.
  const reopenMs = durationMs(Math.max(stored.reopen_spread_samples, setup.buffer_frames), rateHz);
  const roundTrip = round_trip_samples - notOwn;
  return {
    setup: { ...setup, round_trip_samples: roundTrip, drift_ppm: drifts ? drift_ppm : 0 },
    notes: `The stored round trip of ${milliseconds(durationMs(roundTrip, rateHz))} is taken out${drifts ? `, with a drift of ${drift_ppm.toFixed(1)} ppm` : ''}.`,
    uncertaintyMs: reopenMs + (drifts ? (drift_error_ppm * longestCallS) / 1000 : 0),
    stored,
  };
}

function throughAir(base: Characterisation, stored: InterfaceCalibration, distanceM: number): Characterisation {
  const { loop_delay_ms = 0, distance_m = 0 } = stored;
  const transducersMs = base.stored ? 0 : loop_delay_ms - flightMs(distance_m);
  return {
    ...base,
    setup: { ...base.setup, beyond_ms: transducersMs + 2 * flightMs(distanceM) },
    notes: `${base.notes} So are the loudspeaker, the microphone, and ${distanceM} m of air each way.`,
    uncertaintyMs: base.uncertaintyMs + flightErrorMs(distance_m) + 2 * flightErrorMs(distanceM),
  };
}

/** `calibrations` are the ones to choose from, newest first. */
export function characterise(
  device: FoundDevice,
  calibrations: readonly InterfaceCalibration[],
  longestCallS: number,
): Characterisation {
  const { setup, air, distanceM } = device;
  const hasReference = setup.reference_channel !== undefined;
  const own = calibrations.filter((one) =>
    (['host_api', 'output', 'input'] as const).every((key) => one[key] === setup[key]),
  );
  const fitting = own.filter(
    (one) => one.sample_rate_hz === setup.sample_rate_hz && one.buffer_frames === setup.buffer_frames && isFresh(one),
  );
  const from = (stored: InterfaceCalibration | undefined): Characterisation | undefined =>
    hasReference ? byReference(device) : stored && byStored(device, stored, longestCallS);
  const wired = from(fitting.find((one) => one.distance_m === undefined)) ?? {
    setup,
    notes: "The interface's converters and buffers lie inside the interval.",
    uncharacterised: whyNone(device, fitting.length > 0 ? [] : own),
    uncertaintyMs: 0,
  };
  if (!air) return wired;

  const acoustic = fitting.find((one) => one.distance_m !== undefined && !(hasReference && !one.reference_channel));
  const base = acoustic && from(acoustic);
  if (base && distanceM !== undefined) return throughAir(base, acoustic, distanceM);
  const calibrate = `turnscope calibrate --device NAME --distance METRES${hasReference ? ' with the reference channel' : ''}`;
  const uncharacterised = base
    ? 'The distance through air is unknown. Declare it with --distance.'
    : `The loudspeaker and microphone are not calibrated. Run ${calibrate}, then declare the distance with --distance. If the path is a cable, give --no-air.`;
  return { ...wired, notes: `${wired.notes} The loudspeaker, the microphone and the air lie inside.`, uncharacterised };
}

/** t0 and t1 are counts on one sample clock, so what is left is one sample, and how steadily the loop repeats. */
export function errorThroughLoop(setup: DeviceSetup, spreadSamples: number, measuredUnixMs: number): InstrumentError {
  const { output, sample_rate_hz, buffer_frames, reference_channel } = setup;
  const error = { bias_ms: 0, p95_abs_error_ms: tidy(durationMs(1 + spreadSamples, sample_rate_hz)) };
  return {
    ingress: error,
    playout: error,
    conditions: `${output}, ${sample_rate_hz} Hz, a buffer of ${buffer_frames}`,
    against: reference_channel ? `the loop on reference channel ${reference_channel}` : 'a loopback of the interface',
    measured_unix_ms: measuredUnixMs,
  };
}
