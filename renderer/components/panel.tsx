import { type ComponentChildren, Fragment, type JSX } from 'preact';

interface PanelProps {
  readonly title: string;
  /** Sits at the right of the title. */
  readonly aside?: ComponentChildren;
  readonly class?: string;
  readonly children: ComponentChildren;
}

export function Panel({ title, aside, class: extra = '', children }: PanelProps): JSX.Element {
  return (
    <section class={`panel ${extra}`} aria-label={title}>
      <header class="row">
        <h2 class="grow">{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export type Fact = readonly [name: string, value: ComponentChildren];

/** Names beside their values. A fact with no value is left out. */
export function Facts({ facts }: { facts: readonly Fact[] }): JSX.Element {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value !== undefined && value !== null && value !== '')
        .map(([name, value], index) => (
          <Fragment key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
