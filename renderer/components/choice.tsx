import type { JSX } from 'preact';
import { useId } from 'preact/hooks';

interface ChoiceProps<Item> {
  readonly label: string;
  readonly choices: readonly Item[];
  readonly current: Item;
  readonly onChange: (chosen: Item) => void;
}

/** One of a few, all in view. They are radio buttons, so the arrow keys move between them. */
export function Choice<Item extends { readonly title: string }>(props: ChoiceProps<Item>): JSX.Element {
  const { label, choices, current, onChange } = props;
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {choices.map((item) => (
        <label key={item.title}>
          <input type="radio" name={name} checked={item === current} onChange={() => onChange(item)} />
          {item.title}
        </label>
      ))}
    </div>
  );
}
