import type { JSX } from 'preact';

interface TabsProps<Id extends string> {
  readonly label: string;
  readonly tabs: readonly { readonly id: Id; readonly title: string }[];
  readonly current: Id;
  readonly onChange: (id: Id) => void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs<Id extends string>({ label, tabs, current, onChange }: TabsProps<Id>): JSX.Element {
  function step(event: KeyboardEvent, from: number): void {
    if (!(event.key in STEPS)) return;
    const to = (from + STEPS[event.key] + tabs.length) % tabs.length;
    event.preventDefault();
    onChange(tabs[to].id);
    (event.target as HTMLElement).parentElement?.querySelectorAll('button')[to].focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label}>
      {tabs.map(({ id, title }, index) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === current}
          tabIndex={id === current ? 0 : -1}
          onClick={() => onChange(id)}
          onKeyDown={(event) => step(event, index)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
