// How often the regression gate fails a build, over made-up runs of 50 turns whose waits have an sd of 100 ms.
import { normal, seededRandom } from '../../engine/random.ts';
import { checkRun } from '../../engine/report/check/check.ts';
import { parsePolicy } from '../../engine/report/check/policy.ts';
import { reportsOf } from './reports.ts';

const POLICY = parsePolicy('[regression]\nlatency = 50', 'policy');
const TURNS = 50;

export interface Trial {
  readonly runs: number;
  readonly calls: number;
  readonly slowerMs: number;
  readonly seed: number;
}

export function failedRuns({ runs, calls, slowerMs, seed }: Trial): number {
  const random = seededRandom(seed);
  const run = (meanMs: number) => {
    const call = (): number[] => Array.from({ length: TURNS / calls }, () => meanMs + 100 * normal(random));
    return reportsOf(Array.from({ length: calls }, call));
  };
  const verdicts = Array.from({ length: runs }, () => checkRun(run(800 + slowerMs), POLICY, run(800)).verdict);
  return verdicts.filter((verdict) => verdict === 'fail').length;
}
