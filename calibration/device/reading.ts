// What one opening's loop says, from its recording alone.
import { linearRegression } from 'simple-statistics';
import type { DeviceSetup } from '../../engine/lines/device/options.ts';
import { percentile } from '../../engine/statistics.ts';
import { durationMs, samplesIn } from '../../engine/time.ts';
import type { Arrival, LoopTake } from './loopback.ts';

/** Pieces that lie further than this from a steady drift show that samples were lost or inserted. */
const MOST_SCATTER_SAMPLES = 0.4;
/** Crystals differ by tens of ppm. */
const MOST_DRIFT_PPM = 1000;

export interface LoopReading {
  /** At output index 0. */
  readonly roundTripSamples: number;
  /** The channel's round trip less the reference channel's. */
  readonly loopDelaySamples: number | undefined;
  readonly spreadSamples: number;
  readonly driftPpm: number;
  readonly driftErrorPpm: number;
  readonly gain: number;
}

function fit(arrivals: readonly Arrival[]): Omit<LoopReading, 'loopDelaySamples'> | undefined {
  const { m, b } = linearRegression(arrivals.map(({ atSample, roundTripSamples }) => [atSample, roundTripSamples]));
  const residuals = arrivals.map(({ atSample, roundTripSamples }) => roundTripSamples - b - m * atSample);
  const spreadSamples = Math.max(...residuals) - Math.min(...residuals);
  if (!(spreadSamples <= MOST_SCATTER_SAMPLES && Math.abs(m) * 1e6 <= MOST_DRIFT_PPM)) return undefined;
  const spanSamples = arrivals[arrivals.length - 1].atSample - arrivals[0].atSample;
  const gains = arrivals.map(({ gain }) => gain);
  return {
    roundTripSamples: b,
    spreadSamples,
    driftPpm: m * 1e6,
    driftErrorPpm: (1e6 * spreadSamples) / spanSamples,
    gain: percentile(gains, 50),
  };
}

/** The reference plays to the end, so it also shows a glitch while the channel's noise is still on its way round. */
function referenceArrivals({ channels, referenceProbe: probe }: LoopTake, reference: number): Arrival[] | undefined {
  const heard = channels[reference - 1];
  const roughly = probe.search(heard);
  if (roughly === undefined) return undefined;
  const last = heard.length - roughly - Math.round(1.25 * probe.pieceSamples);
  const starts = [probe.quietSamples, Math.round((probe.quietSamples + last) / 2), last];
  return starts.map((from) => probe.arrival(heard, from, roughly));
}

export function readLoop(take: LoopTake, pieces: number, setup: DeviceSetup): LoopReading | 'glitch' | 'no-reference' {
  const { channels, probe, roundTripSamples: roughly, faultsAt } = take;
  const reference = setup.reference_channel ? referenceArrivals(take, setup.reference_channel) : [];
  if (!reference) return 'no-reference';
  if (roughly === undefined || faultsAt.some((sample) => sample > probe.quietSamples)) return 'glitch';
  const own = fit(
    Array.from({ length: pieces }, (_, piece) =>
      probe.arrival(channels[setup.channel - 1], probe.quietSamples + piece * probe.pieceSamples, roughly),
    ),
  );
  if (!own) return 'glitch';
  if (reference.length === 0) return { ...own, loopDelaySamples: undefined };
  const other = fit(reference);
  return other ? { ...own, loopDelaySamples: own.roundTripSamples - other.roundTripSamples } : 'glitch';
}

const RESPONSE_MS = { before: 2, after: 18 };

/** As seen through the noise's own band, around the round trip, with a peak of ±1. */
export function impulseResponse(take: LoopTake, reading: LoopReading, setup: DeviceSetup) {
  const { probe, channels } = take;
  const rateHz = setup.sample_rate_hz;
  const peakLag = reading.roundTripSamples + (reading.driftPpm * (probe.quietSamples + probe.pieceSamples)) / 1e6;
  const firstLag = Math.round(peakLag) - samplesIn(RESPONSE_MS.before, rateHz);
  const lags = samplesIn(RESPONSE_MS.before + RESPONSE_MS.after, rateHz);
  const values = probe.response(
    channels[setup.channel - 1],
    probe.quietSamples,
    2 * probe.pieceSamples,
    firstLag,
    lags,
  );
  const peak = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return {
    start_ms: durationMs(firstLag - peakLag, rateHz),
    values: Array.from(values, (value) => Math.round((1000 * value) / peak) / 1000),
  };
}
