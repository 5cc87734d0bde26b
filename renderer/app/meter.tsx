import type { JSX } from 'preact';
import { figure } from '../../engine/report/words.ts';

const LOWEST_DBOV = -70;

export function Meter({ label, levelDbov }: { label: string; levelDbov: number }): JSX.Element {
  return (
    <div class="level row">
      <meter aria-label={`${label} level`} min={LOWEST_DBOV} max={0} high={-6} optimum={-26} value={levelDbov} />
      <span class="small muted number">{levelDbov > -100 ? `${figure(levelDbov, 'estimate', 0)} dBov` : 'silent'}</span>
    </div>
  );
}
