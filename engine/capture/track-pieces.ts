// Takes a call's tracks from one process to another. As one message, an hour of audio is copied several times into
// fresh memory, while the other side waits. In pieces, both sides work at once and need little memory.
import type { CallTracks } from './track.ts';

/** First how many samples the caller's track and the agent's have, and then those samples in order. */
export type TrackPiece = readonly [caller: number, agent: number] | Int16Array;

const PIECE_SAMPLES = 2 ** 20;

function withSamples(tracks: CallTracks, caller: Int16Array, agent: Int16Array): CallTracks {
  return { ...tracks, caller: { ...tracks.caller, samples: caller }, agent: { ...tracks.agent, samples: agent } };
}

/** Sends the samples, and returns all the rest. */
export function sendInPieces(tracks: CallTracks, send: (piece: TrackPiece) => void): CallTracks {
  send([tracks.caller.samples.length, tracks.agent.samples.length]);
  for (const { samples } of [tracks.caller, tracks.agent]) {
    for (let at = 0; at < samples.length; at += PIECE_SAMPLES) send(samples.slice(at, at + PIECE_SAMPLES));
  }
  return withSamples(tracks, new Int16Array(), new Int16Array());
}

/** `load` hands on each piece that was sent, and then gives the rest. */
export async function receiveInPieces(
  load: (take: (piece: TrackPiece) => void) => Promise<CallTracks>,
): Promise<CallTracks> {
  let [samples, callerCount, filled] = [new Int16Array(), 0, 0];
  const rest = await load((piece) => {
    if (piece instanceof Int16Array) {
      samples.set(piece, filled);
      filled += piece.length;
    } else [samples, callerCount] = [new Int16Array(piece[0] + piece[1]), piece[0]];
  });
  return withSamples(rest, samples.subarray(0, callerCount), samples.subarray(callerCount));
}
