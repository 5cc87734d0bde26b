import { Envelope } from '../../analysis/envelope.ts';
import { roughSoundsIn } from '../../analysis/sounds.ts';
import { joined, type Span } from '../../analysis/spans.ts';
import type { Audio } from '../../audio/audio.ts';
import { samplesIn } from '../../time.ts';

const SPEECH = { levelDbov: -45, sustainMs: 20 };

/** The stretches of speech in a sound that pauses of at least `pauseMs` keep apart, to within a few milliseconds. */
export function stretchesIn(audio: Audio, span: Span, pauseMs: number): Span[] {
  return joined(roughSoundsIn(Envelope.of(audio), span, SPEECH), samplesIn(pauseMs, audio.sampleRateHz));
}
