import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Report } from '../../../engine/report/schema.ts';
import { attempt } from '../../app/state.ts';
import { Button } from '../../components/button.tsx';
import { Notice } from '../../components/states.tsx';

interface CallerBarProps {
  readonly reports: readonly Report[];
  readonly onSwap: () => void;
  /** Undefined for what is already a run folder. */
  readonly onKeep: (() => Promise<void>) | undefined;
}

/** Says who was taken for the caller of someone else's call. The wrong one gives plausible wrong figures. */
export function CallerBar({ reports, onSwap, onKeep }: CallerBarProps): JSX.Element {
  const [keeping, setKeeping] = useState(false);
  const callers = [...new Set(reports.flatMap(({ calls }) => calls.flatMap(({ caller }) => caller ?? [])))];
  const noTurns = reports.every(({ results }) => results.n_attempted === 0);
  function keep(): void {
    setKeeping(true);
    attempt(async () => onKeep?.().finally(() => setKeeping(false)));
  }
  const actions = (
    <>
      <Button onClick={onSwap}>Swap caller</Button>
      {onKeep && (
        <Button disabled={keeping} onClick={keep}>
          Keep in the library
        </Button>
      )}
    </>
  );
  return (
    <Notice tone={noTurns ? 'warn' : 'muted'} action={actions}>
      {noTurns && 'No turn was found, so the sides may be the other way round. '}
      {callers.length > 1 ? "The first call's caller" : 'The caller'} is {callers[0]}.
    </Notice>
  );
}
