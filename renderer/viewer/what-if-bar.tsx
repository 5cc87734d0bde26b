import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  type AnalysisSettings,
  type OnsetVariant,
  VARIANT_NAMES,
  type VariantName,
  variantNamed,
} from '../../engine/analysis/settings.ts';
import type { Report } from '../../engine/report/schema.ts';
import { figure, milliseconds } from '../../engine/report/words.ts';
import { Button } from '../components/button.tsx';
import { Notice } from '../components/states.tsx';
import type { WhatIf } from './use-what-if.ts';

export function withVariant(
  settings: AnalysisSettings,
  name: VariantName,
  change: Partial<OnsetVariant>,
): AnalysisSettings {
  const onset_variants = settings.onset_variants.map((each) => (each.name === name ? { ...each, ...change } : each));
  return { ...settings, onset_variants };
}

interface DialProps {
  readonly label: string;
  readonly unit: string;
  readonly range: readonly [min: number, max: number, step: number];
  readonly value: number;
  readonly onChange: (value: number) => void;
}

function Dial({ label, unit, range: [min, max, step], value, onChange }: DialProps): JSX.Element {
  return (
    <label class="dial">
      <span class="muted">{label}</span>
      <span class="number" aria-hidden="true">
        {figure(value, 'estimate', step < 1 ? 1 : 0)} {unit}
      </span>
      <input
        type="range"
        {...{ min, max, step, value }}
        aria-valuetext={`${value} ${unit}`}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

export function WhatIfBar({
  whatIf: { settings, ask },
  playedOut,
}: {
  whatIf: WhatIf;
  playedOut: boolean;
}): JSX.Element {
  const [name, setName] = useState(settings.headline_variant);
  const variant = variantNamed(settings, name);
  const ofVariant = (key: Exclude<keyof OnsetVariant, 'name'>): Pick<DialProps, 'value' | 'onChange'> => ({
    value: variant[key],
    onChange: (value) => ask(withVariant(settings, name, { [key]: value })),
  });
  const ofRun = (key: 'playout_target_ms' | 'continuity_gap_threshold_ms'): Pick<DialProps, 'value' | 'onChange'> => ({
    value: settings[key],
    onChange: (value) => ask({ ...settings, [key]: value }),
  });
  return (
    <section class="toolbar what-if" aria-label="What if">
      <select
        aria-label="Onset variant to change"
        value={name}
        onChange={(event) => setName(event.currentTarget.value as VariantName)}
      >
        {VARIANT_NAMES.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      <Dial label="Least level" unit="dBov" range={[-90, 0, 0.5]} {...ofVariant('absolute_dbov')} />
      <Dial label="Over the floor" unit="dB" range={[0, 40, 0.5]} {...ofVariant('margin_db')} />
      <Dial label="Sustained for" unit="ms" range={[5, 200, 5]} {...ofVariant('sustain_ms')} />
      <span class="divider" />
      {!playedOut && <Dial label="Playout depth" unit="ms" range={[0, 300, 5]} {...ofRun('playout_target_ms')} />}
      <Dial label="Longest pause" unit="ms" range={[50, 1000, 10]} {...ofRun('continuity_gap_threshold_ms')} />
    </section>
  );
}

/** Says that what is on screen is not the stored result, and how the two differ. */
export function WhatIfNotice({
  whatIf,
  stored,
  shown,
}: {
  whatIf: WhatIf;
  stored: Report;
  shown: Report;
}): JSX.Element {
  const median = (clock: 'ingress' | 'playout'): string => {
    const [was, is] = [stored, shown].map(({ results }) => results[clock].p50_ms);
    return `${milliseconds(is, shown.results.bound)} (was ${figure(was, stored.results.bound)})`;
  };
  const reset = <Button onClick={whatIf.reset}>Reset</Button>;
  if (whatIf.failure) {
    return (
      <Notice tone="bad" action={reset}>
        The run could not be judged again, so these are its stored figures. {whatIf.failure}
      </Notice>
    );
  }
  return (
    <Notice tone="warn" action={reset}>
      <b>Non-standard.</b> Median ingress {median('ingress')}, playout {median('playout')}, {shown.results.n_reported}{' '}
      reported (was {stored.results.n_reported}).{' '}
      <span class="muted">{whatIf.busy ? 'Judging again…' : 'The stored run is untouched.'}</span>
    </Notice>
  );
}
