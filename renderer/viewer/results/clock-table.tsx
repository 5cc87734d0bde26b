import type { JSX } from 'preact';
import type { Measurement, Report, Results } from '../../../engine/report/schema.ts';
import { clockDistribution } from '../../../engine/report/summary.ts';
import {
  ANSWER_SOURCE_WORDS,
  CLOCK_WORDS,
  type Clock,
  capitalised,
  figure,
  indexRanges,
} from '../../../engine/report/words.ts';
import { Panel } from '../../components/panel.tsx';
import { firstSoundClocks } from './series.ts';
import { type OpenTurn, TurnLink } from './turn-link.tsx';

/** Each clock's distribution, and first turns against later ones. */
export function ClockTable({ report, onOpen }: { report: Report; onOpen?: OpenTurn }): JSX.Element {
  const { results, results_by_turn: byTurn, measurements } = report;
  const statistics = (['min', 'p50', 'mean', 'p95', 'p99', 'max'] as const).filter(
    (name) => results.ingress[`${name}_ms`] !== null,
  );
  const row = (
    name: string,
    clock: Clock,
    of: Results = results,
    turns: readonly Measurement[] = measurements,
  ): JSX.Element => (
    <tr key={name}>
      <th scope="row" title={CLOCK_WORDS[clock].detail}>
        {name}
      </th>
      <td class="number muted">{of.n_reported - (clock === 'answer' ? of.n_without_answer : 0)}</td>
      {statistics.map((statistic) => {
        const ms = clockDistribution(of, clock)[`${statistic}_ms`];
        return (
          <td key={statistic} class="number">
            <TurnLink turns={turns} clock={clock} ms={ms} onOpen={statistic === 'mean' ? undefined : onOpen}>
              {figure(ms, of.bound)}
            </TurnLink>
          </td>
        );
      })}
    </tr>
  );
  const clocks = firstSoundClocks(report);
  const [first, later] = [true, false].map((wanted) => measurements.filter(({ turn }) => (turn === 1) === wanted));
  const indices = `turn${results.turn_indices.length > 1 ? 's' : ''} ${indexRanges(results.turn_indices)} of a call`;
  return (
    <Panel title="Distribution, ms" aside={<span class="small muted clip">{indices}</span>}>
      <table class="compact">
        <thead>
          <tr>
            <td />
            {['n', ...statistics].map((name) => (
              <th key={name} class="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {clocks.map((clock) => row(capitalised(clock), clock))}
          {row('Contiguous speech', 'contiguous')}
          {row(`Answer, ${ANSWER_SOURCE_WORDS[results.answer_source]}`, 'answer')}
        </tbody>
        {first.length > 0 && later.length > 0 && (
          <tbody>
            {clocks.flatMap((clock) => [
              row(`First turns, ${clock}`, clock, byTurn.first, first),
              row(`Later turns, ${clock}`, clock, byTurn.later, later),
            ])}
          </tbody>
        )}
      </table>
    </Panel>
  );
}
