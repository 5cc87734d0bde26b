// Calls as one WAV file: the caller as sent on the left, and the agent as heard on the right.
import { playoutOf } from '../analysis/timeline.ts';
import { type Audio, joinSamples } from '../audio/audio.ts';
import { resample } from '../audio/resample.ts';
import { encodeWav } from '../audio/wav.ts';
import type { CallTracks, Track } from '../capture/track.ts';
import { InputError } from '../errors.ts';
import { NS_PER_S } from '../time.ts';

/** Longer than any pause inside a turn, so that no turn seems to run on from one call into the next. */
const BETWEEN_CALLS_S = 3;
const MOST_SAMPLES = 2 ** 28;

export interface HeardCall {
  readonly tracks: CallTracks;
  readonly playoutDepthMs: number;
}

function laidOut(track: Track, startsNs: Float64Array, fromNs: number, durationS: number): Audio {
  const { sampleRateHz, frames } = track;
  const samples = new Int16Array(Math.ceil(durationS * sampleRateHz) + 1);
  for (const [frame, first] of frames.firstSample.entries()) {
    const at = Math.round(((startsNs[frame] - fromNs) * sampleRateHz) / NS_PER_S);
    samples.set(track.samples.subarray(first, first + frames.sampleCount[frame]), at);
  }
  return { sampleRateHz, samples };
}

/** `room` is how many samples a channel of the file can still take. */
async function channelsOf({ tracks, playoutDepthMs }: HeardCall, rateHz: number, room: number): Promise<Int16Array[]> {
  const { caller, agent } = tracks;
  const sides = [
    [caller, caller.frames.dueNs],
    [agent, Float64Array.from(agent.frames.firstSample, (sample) => playoutOf(agent, sample, playoutDepthMs))],
  ] as const;
  let [fromNs, toNs] = [Infinity, -Infinity];
  for (const [{ frames, sampleRateHz }, startsNs] of sides) {
    for (const [frame, startNs] of startsNs.entries()) {
      fromNs = Math.min(fromNs, startNs);
      toNs = Math.max(toNs, startNs + (frames.sampleCount[frame] * NS_PER_S) / sampleRateHz);
    }
  }
  const durationS = (toNs - fromNs) / NS_PER_S;
  if (durationS * rateHz > room) throw new InputError('That is over 1 GB of audio. Choose one call with --call.');
  const length = Math.ceil(durationS * rateHz);
  return Promise.all(
    sides.map(async ([track, startsNs]) => {
      const { samples } = await resample(laidOut(track, startsNs, fromNs, durationS), rateHz);
      return samples.length >= length
        ? samples.subarray(0, length)
        : joinSamples([samples, new Int16Array(length - samples.length)]);
    }),
  );
}

export async function callsWav(calls: readonly HeardCall[]): Promise<Uint8Array> {
  const audible = calls.filter(
    ({ tracks }) => tracks.caller.frames.dueNs.length + tracks.agent.frames.dueNs.length > 0,
  );
  if (audible.length === 0) throw new InputError('No call carried audio, so there is nothing to put in a WAV file.');
  const rateHz = audible.reduce(
    (most, { tracks: t }) => Math.max(most, t.caller.sampleRateHz, t.agent.sampleRateHz),
    0,
  );
  const pause = new Int16Array(BETWEEN_CALLS_S * rateHz);
  const parts: Int16Array[][] = [];
  let room = MOST_SAMPLES;
  for (const call of audible) {
    const channels = await channelsOf(call, rateHz, room);
    room -= channels[0].length + pause.length;
    parts.push([pause, pause], channels);
  }
  return encodeWav(
    [0, 1].map((side) => joinSamples(parts.slice(1).map((channels) => channels[side]))),
    rateHz,
  );
}
