// A short listen before a run. It plays nothing to what is measured, which would take that for a question.

import { floorDbov, hasRumble, RUMBLE_CUTOFF_HZ, rumbleFilter } from '../../analysis/rumble.ts';
import { FULL_SCALE } from '../../audio/audio.ts';
import { CallError, InputError } from '../../errors.ts';
import { samplesIn } from '../../time.ts';
import { noReference, permissionAdvice } from './devices.ts';
import type { DeviceSetup } from './options.ts';
import { PilotTracker, pilotAt } from './pilot.ts';
import { recordTake } from './take.ts';

const LISTEN_MS = 500;
/** Speech at a usual level is then under the headline threshold for much of its first syllable. */
const NOISY_DBOV = -45;
const USELESS_DBOV = -25;

export interface LevelCheck {
  /** What the reference channel showed, if there is one. */
  readonly reference: { readonly roundTripSamples: number; readonly spreadSamples: number } | undefined;
  readonly remarks: readonly string[];
}

export function peakOfSamples(samples: Int16Array): number {
  let peak = 0;
  for (const sample of samples) peak = Math.max(peak, Math.abs(sample));
  return peak;
}

/** A converter that clips stops a little short of full scale. */
export function isClipping(samples: Int16Array): boolean {
  return peakOfSamples(samples) > 0.99 * FULL_SCALE;
}

function judge(samples: Int16Array, { input, channel, sample_rate_hz: sampleRateHz, level_db }: DeviceSetup): string[] {
  const [place, audio] = [`Input ${channel} of ${input}`, { samples, sampleRateHz }];
  const [clipping, rumble, dead] = [isClipping(samples), hasRumble(audio), peakOfSamples(samples) === 0];
  if (rumble) rumbleFilter(sampleRateHz)(samples);
  const noiseDbov = floorDbov(audio);
  const noise = dead ? 'digital silence' : `a noise floor of ${noiseDbov.toFixed(0)} dBov`;
  if (noiseDbov > USELESS_DBOV) {
    throw new InputError(`${place} has ${noise}, which would hide a reply. Turn its gain down, or stop the sound.`);
  }
  const advice = dead && permissionAdvice();
  return [
    `Level check: ${place.replace('I', 'i')} has ${noise}. Output is at ${level_db} dB.`,
    noiseDbov > NOISY_DBOV && 'That is noisy, so a soft start of a reply may be found late.',
    rumble && `It has hum, so it is heard through a ${RUMBLE_CUTOFF_HZ} Hz high-pass filter.`,
    clipping && 'It is clipping. Turn its gain down.',
    advice,
  ].filter((remark) => typeof remark === 'string');
}

/** Refuses a missing reference cable, and an input too loud to hear a reply on. */
export async function checkLevels(setup: DeviceSetup, signal: AbortSignal): Promise<LevelCheck> {
  const { channel, reference_channel: reference, sample_rate_hz: rateHz } = setup;
  const pilot = new PilotTracker(rateHz);
  const lags: number[] = [];
  const { channels } = await recordTake(
    setup,
    {
      play(outputs, index) {
        if (reference) outputs[reference - 1].set(pilotAt(index, outputs[0].length));
        return true;
      },
      heard(inputs, length) {
        if (reference) pilot.push(inputs[reference - 1]);
        if (pilot.state === 'locked' || (pilot.state === 'broken' && lags.length === 0)) lags.push(pilot.lag);
        return length >= samplesIn(LISTEN_MS, rateHz) && !(reference && pilot.state === 'searching');
      },
    },
    signal,
  );
  if (signal.aborted) throw new CallError('Stopped during the level check.');
  if (pilot.state === 'missing') throw new InputError(noReference(setup));
  return {
    reference: reference
      ? { roundTripSamples: pilot.lag, spreadSamples: Math.max(...lags) - Math.min(...lags) }
      : undefined,
    remarks: judge(channels[channel - 1], setup),
  };
}
