import type { ComponentChildren, JSX } from 'preact';
import type { Tone } from './badge.tsx';
import { Icon } from './icon.tsx';

interface StateProps {
  readonly title: string;
  readonly detail?: string;
  /** What the user can do next. */
  readonly children?: ComponentChildren;
}

export function Empty({ title, detail, children }: StateProps): JSX.Element {
  return (
    <div class="state">
      <h2>{title}</h2>
      {detail && <p>{detail}</p>}
      {children}
    </div>
  );
}

export function Busy({ title }: { title: string }): JSX.Element {
  return (
    <div class="state" role="status">
      <progress aria-label={title} />
      <p>{title}</p>
    </div>
  );
}

export function Failure({ title, detail, children }: StateProps): JSX.Element {
  return (
    <div class="state" role="alert">
      <h2 class="row bad">
        <Icon name="warning" />
        {title}
      </h2>
      {detail && <p>{detail}</p>}
      {children}
    </div>
  );
}

interface NoticeProps {
  readonly tone?: Tone;
  readonly action?: ComponentChildren;
  readonly children: ComponentChildren;
}

const NOTICE_ICONS = { muted: 'info', good: 'check', warn: 'warning', bad: 'warning' } as const;

export function Notice({ tone = 'muted', action, children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={NOTICE_ICONS[tone]} />
      <div class="grow">{children}</div>
      {action}
    </div>
  );
}
