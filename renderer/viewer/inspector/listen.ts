import type { Audio } from '../../../engine/audio/audio.ts';
import { NS_PER_S } from '../../../engine/time.ts';
import type { PlacedTrack } from '../waveform/placed-track.ts';
import { lengthNs, type Span } from '../waveform/span.ts';

const LONGEST_NS = 300 * NS_PER_S;
/** A frame this near the end of the one before follows on from it, so that a stamp's jitter is not heard as a click. */
const SEAM_NS = 5e6;

/** What a track sounds like over a span, or over its first five minutes. */
export function soundOf(track: PlacedTrack, span: Span): Audio {
  const samples = new Int16Array(Math.ceil(Math.min(lengthNs(span), LONGEST_NS) / track.sampleNs));
  const toNs = span.fromNs + samples.length * track.sampleNs;
  const [first, end] = track.framesIn({ fromNs: span.fromNs, toNs });
  for (let frame = first, written = 0; frame < end; frame++) {
    const [from, to] = track.samplesIn(frame, span.fromNs, toNs);
    if (from === to) continue;
    const wanted = Math.max(0, Math.round((track.instantOf(frame, from) - span.fromNs) / track.sampleNs));
    const at = Math.min(samples.length, Math.abs(wanted - written) * track.sampleNs < SEAM_NS ? written : wanted);
    written = Math.min(samples.length, at + to - from);
    samples.set(track.audio.samples.subarray(from, from + written - at), at);
  }
  return { sampleRateHz: track.audio.sampleRateHz, samples };
}
