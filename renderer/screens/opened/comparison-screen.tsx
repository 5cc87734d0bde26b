import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask, perform } from '../../app/bridge.ts';
import type { Document } from '../../app/state.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { dayAndTime, fileName, runName } from '../../app/words.ts';
import { Button } from '../../components/button.tsx';
import { Busy, Failure, Notice } from '../../components/states.tsx';
import { useAsync } from '../../components/use-async.ts';
import { ComparisonView } from '../../viewer/compare/comparison-view.tsx';

/** The document's first path against the rest. */
export function ComparisonScreen({ document: { paths, source } }: { document: Document }): JSX.Element {
  const [swapped, setSwapped] = useState(false);
  const sides = [{ paths: paths.slice(0, 1) }, source ?? { paths: paths.slice(1) }];
  const [a, b] = swapped ? sides.reverse() : sides;
  const compared = useAsync(() => perform('compare', { a, b }), [swapped]);
  const library = useStored(() => ask('listRuns', undefined));
  const nameOf = (path: string): string => {
    const run = valueOr(library, []).find(({ folder }) => folder === path);
    return run?.head ? `${runName(run)} (${dayAndTime(run.head.started_unix_ms)})` : fileName(path);
  };
  const title = `A: ${nameOf(a.paths[0])}, B: ${nameOf(b.paths[0])}`;
  return (
    <div class="work">
      <header class="toolbar">
        <h1 class="clip grow" title={title}>
          {title}
        </h1>
        <Button kind="quiet" onClick={() => setSwapped(!swapped)}>
          Swap A and B
        </Button>
      </header>
      {compared.state === 'busy' && <Busy title="Comparing" />}
      {compared.state === 'failed' && <Failure title="These cannot be compared" detail={compared.message} />}
      {compared.state === 'done' && (
        <div class="scroll stack">
          {compared.value.refusals.slice(0, 3).map(({ reason }) => (
            <Notice key={reason} tone="warn">
              {reason}
            </Notice>
          ))}
          {compared.value.comparisons.map((comparison, at) => (
            <ComparisonView key={at} comparison={comparison} />
          ))}
        </div>
      )}
    </div>
  );
}
