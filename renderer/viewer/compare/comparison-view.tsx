import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Comparison } from '../../../engine/report/compare.ts';
import { comparisonSummary } from '../../../engine/report/compare-summary.ts';
import { type Clock, capitalised } from '../../../engine/report/words.ts';
import { Blocks } from '../../components/blocks.tsx';
import { seriesColour } from '../../components/palette.ts';
import { Tabs } from '../../components/tabs.tsx';
import { Charts, type TimedSet } from '../results/charts.tsx';

function setsOf({ a, b, changes }: Comparison, clock: Clock): TimedSet[] {
  const change = changes.find((each) => each.clock === clock);
  return [a, b].map(({ bound, n_reported, n_attempted }, index) => ({
    name: `${'AB'[index]}, ${n_reported} of ${n_attempted} turns`,
    colour: seriesColour(index),
    bound,
    turns: (change?.[index === 0 ? 'a_ms' : 'b_ms'] ?? []).toSorted((x, y) => x - y).map((ms) => ({ ms, bound })),
  }));
}

/** What `compare` says, and under it the two distributions overlaid. Reports that may not be ranked get no chart. */
export function ComparisonView({ comparison }: { comparison: Comparison }): JSX.Element {
  const [chosen, setChosen] = useState<Clock>('playout');
  const tabs = comparison.changes
    .filter(({ a_ms, b_ms }) => a_ms.length > 0 && b_ms.length > 0)
    .map(({ clock }) => ({ id: clock, title: capitalised(clock) }));
  const clock = (tabs.find(({ id }) => id === chosen) ?? tabs.at(0))?.id;
  const sets = useMemo(() => clock && setsOf(comparison, clock), [comparison, clock]);
  return (
    <div class={sets ? 'comparison' : 'reading'}>
      <section class="panel" aria-label="Comparison">
        <Blocks blocks={comparisonSummary(comparison)} />
      </section>
      {clock && sets && (
        <div class="stack">
          <Tabs label="Clock" tabs={tabs} current={clock} onChange={setChosen} />
          <Charts sets={sets} overlaid />
        </div>
      )}
    </div>
  );
}
