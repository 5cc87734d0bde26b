// The trace says which of the agent's lines was the answer, and about when. The audio says when it was heard.
import { Envelope } from '../../analysis/envelope.ts';
import { soundsIn } from '../../analysis/sounds.ts';
import { joined } from '../../analysis/spans.ts';
import type { Track } from '../../capture/track.ts';
import { samplesIn } from '../../time.ts';

/** Two lines of speech are at least this far apart. */
const PAUSE_MS = 200;
/** Synthesis takes a varying time, and an answer may queue behind the holding line. */
const EARLY_MS = 700;
const LATE_MS = 3000;

export interface Heard {
  readonly onsetSample: number;
  readonly replyEndSample: number;
  readonly levelDbov: number;
  readonly sustainMs: number;
}

/** The sample at which speech starts that the agent wrote `lagMs` after its first, or undefined if it was never heard. */
export function answerSample(agent: Track, heard: Heard, lagMs: number): number | undefined {
  const samples = (ms: number): number => samplesIn(ms, agent.sampleRateHz);
  const span = { from: heard.onsetSample, to: heard.replyEndSample + 1 };
  const stretches = joined(soundsIn(Envelope.of(agent), span, heard), samples(PAUSE_MS));
  const expected = heard.onsetSample + samples(lagMs);
  const starts = stretches
    .slice(1)
    .map(({ from }, index) => ({ from, pause: from - stretches[index].to }))
    .filter(({ from }) => from >= expected - samples(EARLY_MS));
  const [afterLongestPause] = starts
    .filter(({ from }) => from <= expected + samples(LATE_MS))
    .sort((a, b) => b.pause - a.pause);
  const runsOn = stretches.some(({ from, to }) => from <= expected && expected < to);
  return afterLongestPause?.from ?? (runsOn ? expected : starts.at(0)?.from);
}
