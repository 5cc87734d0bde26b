import { useEffect, useRef, useState } from 'preact/hooks';
import { between, type Span, within } from '../waveform/span.ts';

const GLIDE_MS = 180;

export interface View {
  readonly span: Span;
  /** Where it comes to rest. */
  readonly goal: () => Span;
  /** Changes the view at once, from where it is by now: several wheel events can come between two renders. */
  readonly jump: (change: (span: Span) => Span) => void;
  /** Moves there briefly, so that the eye can follow. `change` is given where an earlier move was heading. */
  readonly glide: (change: (span: Span) => Span) => void;
}

export function useView(first: Span, limits: Span): View {
  const [span, setSpan] = useState(() => within(first, limits));
  const motion = useRef({ now: span, goal: span, frame: 0 }).current;

  function show(next: Span): void {
    motion.now = next;
    setSpan(next);
  }

  function jump(change: (span: Span) => Span): void {
    cancelAnimationFrame(motion.frame);
    motion.goal = within(change(motion.now), limits);
    show(motion.goal);
  }

  function glide(change: (span: Span) => Span): void {
    cancelAnimationFrame(motion.frame);
    motion.goal = within(change(motion.goal), limits);
    const [from, startMs] = [motion.now, performance.now()];
    const still = matchMedia('(prefers-reduced-motion: reduce)').matches;
    (function step(): void {
      const progress = still ? 1 : (performance.now() - startMs) / GLIDE_MS;
      show(progress >= 1 ? motion.goal : between(from, motion.goal, 1 - (1 - progress) ** 3));
      if (progress < 1) motion.frame = requestAnimationFrame(step);
    })();
  }

  useEffect(() => () => cancelAnimationFrame(motion.frame), [motion]);
  return { span, goal: () => motion.goal, jump, glide };
}
