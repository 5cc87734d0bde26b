// A recording of a call, with a channel or a file for each side.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { writeWhole } from '../../../native/files.ts';
import type { Audio } from '../../audio/audio.ts';
import { type AudioFormat, readAudio, type Sound } from '../../audio/read-audio.ts';
import { resample } from '../../audio/resample.ts';
import { InputError } from '../../errors.ts';
import { sha256OfFile } from '../file-bytes.ts';
import type { Track } from '../track.ts';
import { holdsSpeech, isSameMix } from './channels.ts';
import type { CallFacts, ForeignFile, SideTracks } from './file.ts';

/** A lossy codec smears the boundaries, so its figures do not pool with those of plain samples. */
const CODEC_OF: Record<AudioFormat, string> = { WAV: 'L16', FLAC: 'L16', MP3: 'MP3', 'Ogg Opus': 'opus' };
const ASK_FOR_TWO = 'Export it with the caller and the agent on a channel each, or give one file for each side.';

export interface RecordingInput {
  /** One file, or the caller's and then the agent's. */
  readonly paths: readonly string[];
  /** What to call the agent, unless the user names it. */
  readonly subject: string;
}

interface Side extends Audio {
  readonly label: string;
}

/** A recording is one frame, which starts at nanosecond 0. */
export function recordedTrack({ samples, sampleRateHz }: Audio): Track {
  const frames = {
    firstSample: Int32Array.of(0),
    sampleCount: Int32Array.of(samples.length),
    stampNs: Float64Array.of(0),
    kernelNs: Float64Array.of(Number.NaN),
    dueNs: Float64Array.of(0),
    lostBefore: Int32Array.of(0),
    segment: Int32Array.of(0),
  };
  return { samples, sampleRateHz, frames };
}

export function recordedTracks(sides: readonly Audio[], codec: string): SideTracks {
  const [caller, agent] = sides.map(recordedTrack);
  return { caller, agent, playedOut: true, codec, framePeriodMs: 0, codecDelayMs: 0, signals: [] };
}

function channelsOf(path: string, { channels, sampleRateHz }: Sound): Side[] {
  if (channels.length === 1)
    throw new InputError(`${path} has one channel (mono), so the two voices cannot be told apart. ${ASK_FOR_TWO}`);
  const label = (index: number): string =>
    channels.length === 2 ? `the ${['left', 'right'][index]} channel` : `channel ${index + 1}`;
  const sides = channels.map((samples, index) => ({ samples, sampleRateHz, label: label(index) }));
  const used = sides.length === 2 ? sides : sides.filter(({ samples }) => holdsSpeech(samples, sampleRateHz));
  if (used.length !== 2)
    throw new InputError(`${path} has speech on ${used.length} of its ${sides.length} channels. ${ASK_FOR_TWO}`);
  return used;
}

/** A side's own file may repeat its one channel. */
async function sideOf(path: string, { channels, sampleRateHz }: Sound, rateHz: number): Promise<Side> {
  const [samples = channels[0], ...others] = channels.filter((each) => holdsSpeech(each, sampleRateHz));
  if (others.some((other) => !isSameMix({ samples, sampleRateHz }, { samples: other, sampleRateHz })))
    throw new InputError(
      `${path} has different sounds on its channels, so it is not one side of a call. Give it by itself.`,
    );
  return { ...(await resample({ samples, sampleRateHz }, rateHz)), label: basename(path) };
}

function refuseUnlessApart(path: string, sides: readonly Side[]): void {
  const dead = sides.filter(({ samples, sampleRateHz }) => !holdsSpeech(samples, sampleRateHz));
  if (dead.length === 2) throw new InputError(`${path} holds no speech on either channel. Check how it was recorded.`);
  if (dead.length === 1)
    throw new InputError(
      `${path} has a dead channel: there is no speech in ${dead[0].label}. Check that both sides are recorded.`,
    );
  if (isSameMix(sides[0], sides[1]))
    throw new InputError(
      `${path} has the same mix on both channels, so the two voices cannot be told apart. ${ASK_FOR_TWO}`,
    );
}

async function store(sides: readonly Audio[], path: string): Promise<void> {
  const { encodeWav } = await import('../../audio/wav.ts');
  writeWhole(
    path,
    encodeWav(
      sides.map(({ samples }) => samples),
      sides[0].sampleRateHz,
    ),
  );
}

/** The shorter of two files is taken to have ended in silence. */
function ofOneLength(sides: readonly Side[]): Side[] {
  const length = Math.max(...sides.map(({ samples }) => samples.length));
  return sides.map((side) => {
    const samples = new Int16Array(length);
    samples.set(side.samples);
    return { ...side, samples };
  });
}

export async function openRecording({ paths, subject }: RecordingInput): Promise<ForeignFile> {
  const path = paths.join(' with ');
  const [digests, sounds] = await Promise.all([
    Promise.all(paths.map(sha256OfFile)),
    Promise.all(paths.map((each) => readAudio(each))),
  ]);
  const rateHz = Math.max(...sounds.map(({ sampleRateHz }) => sampleRateHz));
  const paired = paths.length > 1;
  const sides = paired
    ? ofOneLength(await Promise.all(sounds.map((sound, at) => sideOf(paths[at], sound, rateHz))))
    : channelsOf(path, sounds[0]);
  refuseUnlessApart(path, sides);
  const codec = [...new Set(sounds.map(({ format }) => CODEC_OF[format]))].sort().join('+');
  const [left, right] = ['left', 'right'].map((name, at) => ({
    label: sides[at].label,
    names: [name],
    identity: subject,
  }));
  const facts: CallFacts = { ends: [left, right], basis: 'by default', codec };
  const names = paths.map((each) => basename(each));
  const id = paired ? createHash('sha256').update(digests.join('\n')).digest('hex') : digests[0];
  return {
    path,
    source: { kind: 'recording', id, name: names.join(' + ') },
    notes: paired
      ? ['The two files are taken to start at the same instant. Any offset between them is in the figures.']
      : [],
    calls: [
      {
        call: 1,
        facts,
        load: async () => recordedTracks(sides, codec),
        store: (to) => store(sides, to),
        captures: async () => names.map((uri, at) => ({ uri, sha256: digests[at] })),
      },
    ],
    refusals: [],
    close: () => {},
  };
}
