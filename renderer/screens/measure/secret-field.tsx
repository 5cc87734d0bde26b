import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { SecretName } from '../../../main/desktop/contract.ts';
import { shell } from '../../app/bridge.ts';
import { attempt } from '../../app/state.ts';
import { valueOr } from '../../app/use-stored.ts';
import { Button } from '../../components/button.tsx';
import { Field } from '../../components/field.tsx';
import { useAsync } from '../../components/use-async.ts';

/** What was typed and not yet handed to the main process. It belongs to one target, and no other gets it. */
export interface TypedSecret {
  readonly target: string;
  readonly name: SecretName;
  readonly value: string;
  readonly remember: boolean;
}

interface SecretFieldProps {
  readonly label: string;
  readonly secret: TypedSecret;
  readonly onChange: (secret: TypedSecret) => void;
}

export function SecretField({ label, secret, onChange }: SecretFieldProps): JSX.Element {
  const { target, name, value, remember } = secret;
  const [forgotten, setForgotten] = useState(0);
  const known = valueOr(
    useAsync(() => shell('secretsOf', target), [target, value === '', forgotten]),
    undefined,
  );
  const source = known?.sources[name];
  async function forget(): Promise<void> {
    await shell('setSecret', { ...secret, value: '' });
    setForgotten(forgotten + 1);
  }
  return (
    <div class="field">
      <Field label={label} hint={`A terminal takes it from ${name}.`}>
        <span class="row with-button">
          <input
            type="password"
            placeholder={source}
            value={value}
            onInput={(event) => onChange({ ...secret, value: event.currentTarget.value })}
          />
          {source?.startsWith('Kept') && <Button onClick={() => attempt(forget)}>Forget</Button>}
        </span>
      </Field>
      {known?.canRemember && value && (
        <label class="row">
          <input type="checkbox" checked={remember} onChange={() => onChange({ ...secret, remember: !remember })} />
          Keep it in the system's keychain
        </label>
      )}
    </div>
  );
}
