import type { ComponentChildren, JSX } from 'preact';

interface FieldProps {
  readonly label: string;
  readonly hint?: string;
  /** Shown in place of the hint. */
  readonly error?: string;
  /** One input, select or textarea. */
  readonly children: ComponentChildren;
}

export function Field({ label, hint, error, children }: FieldProps): JSX.Element {
  return (
    <div class="field">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label class="field">
        <span>{label}</span>
        {children}
      </label>
      {error ? (
        <span class="small bad" role="alert">
          {error}
        </span>
      ) : (
        hint && <span class="small muted">{hint}</span>
      )}
    </div>
  );
}
