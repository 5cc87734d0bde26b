import { type Audio, fromFloats, joinSamples } from '../../../engine/audio/audio.ts';

declare class MediaStreamTrackProcessor {
  constructor(init: { track: MediaStreamTrack; maxBufferSize: number });
  readonly readable: ReadableStream<AudioData>;
}

const LONGEST_S = 60;
const REFUSALS: Record<string, string> = {
  NotAllowedError: "Turnscope has no permission to use the microphone. Allow it in the system's privacy settings.",
  NotFoundError: 'This computer has no microphone.',
  NotReadableError: 'The microphone could not be opened. Another program may be holding it.',
};

/** Records until `signal` aborts. The browser's processing is off, since a noise gate would move the speech end. */
export async function record(signal: AbortSignal, heard: (piece: Audio) => void): Promise<Audio> {
  const audio = { channelCount: 1, echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error: Error) => {
    throw new Error(REFUSALS[error.name] ?? error.message);
  });
  const [track] = stream.getAudioTracks();
  const reader = new MediaStreamTrackProcessor({ track, maxBufferSize: 1000 }).readable.getReader();
  const pieces: Int16Array[] = [];
  let [sampleRateHz, count] = [48_000, 0];
  try {
    while (!signal.aborted && count < LONGEST_S * sampleRateHz) {
      const { value: data } = await reader.read();
      if (!data) break;
      const floats = new Float32Array(data.numberOfFrames);
      data.copyTo(floats, { planeIndex: 0, format: 'f32-planar' });
      sampleRateHz = data.sampleRate;
      data.close();
      const samples = fromFloats(floats);
      pieces.push(samples);
      count += samples.length;
      heard({ samples, sampleRateHz });
    }
  } finally {
    track.stop();
  }
  return { samples: joinSamples(pieces), sampleRateHz };
}
