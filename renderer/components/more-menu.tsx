import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import { Icon } from './icon.tsx';

export interface MenuAction {
  readonly title: string;
  readonly act: () => void;
}

/** A toolbar's rarer actions. The browser moves the focus into the list, and shuts it on Escape. */
export function MoreMenu({ actions }: { actions: readonly MenuAction[] }): JSX.Element {
  const id = useId();
  return (
    <>
      <button type="button" class="button quiet" popovertarget={id}>
        More
        <Icon name="down" />
      </button>
      <div id={id} class="more-menu" popover="auto">
        {actions.map(({ title, act }) => (
          <button key={title} type="button" class="button quiet" popovertarget={id} onClick={act}>
            {title}
          </button>
        ))}
      </div>
    </>
  );
}
