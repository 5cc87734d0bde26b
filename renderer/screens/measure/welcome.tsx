import type { JSX } from 'preact';
import { Button } from '../../components/button.tsx';

const QUESTION = [6, 14, 22, 12, 18, 26, 16, 8, 20, 24, 10, 16, 12, 4];
const ANSWER = [5, 18, 26, 14, 22, 10, 16, 24, 20, 8, 18, 12, 14, 6];

function bars(sizes: readonly number[], left: number, middle: number): string {
  return sizes.map((size, index) => `M${left + index * 10} ${middle - size}v${2 * size}`).join('');
}

export function Welcome({ first, onMeasure }: { first: boolean; onMeasure: (() => void) | undefined }): JSX.Element {
  return (
    <div class="state welcome">
      <svg
        class="diagram"
        viewBox="0 0 560 170"
        role="img"
        aria-label="The wait runs from the end of the question to the start of the answer."
      >
        <text x="20" y="44" class="muted">
          Caller
        </text>
        <text x="20" y="134" class="muted">
          Agent
        </text>
        <path class="out" d={bars(QUESTION, 90, 40)} />
        <path class="in" d={bars(ANSWER, 370, 130)} />
        <path d="M226 14v142M364 14v142M226 92h138" />
        <text x="295" y="82" text-anchor="middle">
          the wait
        </text>
      </svg>
      <h2>{first ? 'How long does your caller wait?' : 'Ready to measure'}</h2>
      <p>
        Turnscope calls a voice agent, asks questions, and times each reply to the sample. The built-in agent needs no
        set-up, and runs on this machine.
      </p>
      <Button kind={first ? 'primary' : undefined} icon="play" disabled={!onMeasure} onClick={onMeasure}>
        Measure the built-in agent
      </Button>
      <p class="small">Or enter your own target, or drop a capture, a recording or a trace here.</p>
    </div>
  );
}
