import type { ComponentChildren, JSX } from 'preact';
import { isReported, type Measurement } from '../../../engine/report/schema.ts';
import type { Clock } from '../../../engine/report/words.ts';
import { turnName } from '../text.ts';
import { clockOf } from './series.ts';

export type OpenTurn = (turn: Measurement) => void;

interface TurnLinkProps {
  readonly turns: readonly Measurement[];
  readonly clock: Clock;
  readonly ms: number | null;
  readonly onOpen: OpenTurn | undefined;
  readonly children: ComponentChildren;
}

/** A nearest-rank percentile is one turn's own figure, so it can open that turn. */
export function TurnLink({ turns, clock, ms, onOpen, children }: TurnLinkProps): JSX.Element {
  const turn = onOpen && ms !== null && turns.find((each) => isReported(each) && clockOf(each, clock) === ms);
  if (!turn) return <span>{children}</span>;
  return (
    <button type="button" class="link figure" title={`${turnName(turn)}: see its samples`} onClick={() => onOpen(turn)}>
      {children}
    </button>
  );
}
