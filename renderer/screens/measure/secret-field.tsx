import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { SecretName } from '../../../main/desktop/contract.ts';
import { shell } from '../../app/bridge.ts';
import { attempt } from '../../app/state.ts';
import { valueOr } from '../../app/use-stored.ts';
import { Button } from '../../components/button.tsx';
import { Field } from '../../components/field.tsx';
import { useAsync } from '../../components/use-async.ts';

interface SecretFieldProps {
  readonly label: string;
  readonly name: SecretName;
  /** The secret belongs to this target, and no other gets it. */
  readonly target: string;
}

/** Hands what is typed to the main process at once, so that it is never among a job's options. */
export function SecretField({ label, name, target }: SecretFieldProps): JSX.Element {
  const [typed, setTyped] = useState({ value: '', remember: false });
  const [saves, setSaves] = useState(0);
  const known = valueOr(
    useAsync(() => shell('secretsOf', target), [target, typed.value === '' && saves]),
    undefined,
  );
  const source = known?.sources[name];
  function change(changed: Partial<typeof typed>): void {
    const next = { ...typed, ...changed };
    setTyped(next);
    attempt(() => shell('setSecret', { target, name, ...next }).then(() => setSaves((count) => count + 1)));
  }
  return (
    <div class="field">
      <Field label={label} hint={`A terminal takes it from ${name}.`}>
        <span class="row with-button">
          <input
            type="password"
            placeholder={source}
            value={typed.value}
            onInput={(event) => change({ value: event.currentTarget.value })}
          />
          {source?.startsWith('Kept') && !typed.value && <Button onClick={() => change({ value: '' })}>Forget</Button>}
        </span>
      </Field>
      {known?.canRemember && typed.value && (
        <label class="row">
          <input type="checkbox" checked={typed.remember} onChange={() => change({ remember: !typed.remember })} />
          Keep it in the system's keychain
        </label>
      )}
    </div>
  );
}
