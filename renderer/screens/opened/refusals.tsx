import type { JSX } from 'preact';
import type { Refusal } from '../../../engine/capture/source.ts';
import { Button } from '../../components/button.tsx';
import { Notice } from '../../components/states.tsx';

const MOST_LISTED = 200;

interface RefusalsProps {
  readonly refusals: readonly Refusal[];
  readonly onCaller: (caller: string) => void;
}

/** Buttons stand in for the terminal's remedy. */
export function reasonOf({ reason, callers }: Refusal): string {
  return callers ? reason.replace(/ Add --caller .*$/, '') : reason;
}

/** Where only the caller is unknown, a button for each end that it could be. */
export function CallerButtons({ refusals, onCaller }: RefusalsProps): JSX.Element | null {
  const callers = refusals.find((refusal) => refusal.callers)?.callers;
  if (!callers) return null;
  return (
    <div class="row">
      {callers.map((caller) => (
        <Button key={caller} onClick={() => onCaller(caller)}>{`The caller is ${caller}`}</Button>
      ))}
    </div>
  );
}

/** What was left out of the figures in view. */
export function Refusals({ refusals, onCaller }: RefusalsProps): JSX.Element | null {
  if (refusals.length === 0) return null;
  return (
    <Notice tone="warn" action={<CallerButtons refusals={refusals} onCaller={onCaller} />}>
      {refusals.length === 1 ? (
        reasonOf(refusals[0])
      ) : (
        <details>
          <summary>{`${refusals.length} files or calls were left out`}</summary>
          <ul class="short-list">
            {refusals.slice(0, MOST_LISTED).map((refusal) => (
              <li key={refusal.reason}>{reasonOf(refusal)}</li>
            ))}
          </ul>
        </details>
      )}
    </Notice>
  );
}
