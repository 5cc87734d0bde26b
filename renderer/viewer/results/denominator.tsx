import type { JSX } from 'preact';
import type { DiscardReason, TurnFlag } from '../../../engine/analysis/turn.ts';
import type { Results } from '../../../engine/report/schema.ts';
import { counted, DISCARD_WORDS, FLAG_WORDS, type Words } from '../../../engine/report/words.ts';
import { Panel } from '../../components/panel.tsx';
import { NEGATIVE_WORDS } from '../text.ts';

/** The remark that the table of turns is narrowed to. */
export interface Narrowing {
  readonly remark: Words | undefined;
  readonly onChange: (remark: Words | undefined) => void;
}

/** Without `narrowing`, as on paper, there is nothing to point at, so each flag is explained in place. */
export function Denominator({ results, narrowing }: { results: Results; narrowing?: Narrowing }): JSX.Element {
  const discards = Object.entries(results.discard_reasons).map(
    ([reason, count]) => [DISCARD_WORDS[reason as DiscardReason], count] as const,
  );
  const flags = [
    ...Object.entries(results.advisory_flags).map(([flag, count]) => [FLAG_WORDS[flag as TurnFlag], count] as const),
    [NEGATIVE_WORDS, results.n_negative] as const,
  ].filter(([, count]) => count > 0);
  function item([words, count]: readonly [Words, number], discarded: boolean): JSX.Element {
    const pressed = narrowing?.remark === words;
    return (
      <li key={words.label}>
        <span class={discarded ? 'number bad' : 'number'}>{count}</span>
        <span>
          {narrowing ? (
            <button
              type="button"
              class="link figure"
              aria-pressed={pressed}
              title={`${words.detail} Click to list only these turns.`}
              onClick={() => narrowing.onChange(pressed ? undefined : words)}
            >
              {words.label}
            </button>
          ) : (
            words.label
          )}
          {(discarded || !narrowing) && <p class="small muted">{words.detail}</p>}
        </span>
      </li>
    );
  }
  return (
    <Panel title={`${counted(results.n_attempted, 'turn')} attempted`}>
      <p>
        <b>{results.n_reported}</b> reported, <b>{results.n_discarded}</b> discarded
      </p>
      <ul class="tally">{discards.map((each) => item(each, true))}</ul>
      {flags.length > 0 && <h3 class="small muted">Flagged, and kept</h3>}
      <ul class="tally">{flags.map((each) => item(each, false))}</ul>
    </Panel>
  );
}
