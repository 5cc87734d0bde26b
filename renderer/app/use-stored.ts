import { useRef } from 'preact/hooks';
import { type Async, useAsync } from '../components/use-async.ts';
import { storeVersion } from './state.ts';

/** Loads something stored, and again after each change to the store. The old value stays until the new one is in. */
export function useStored<Value>(load: () => Promise<Value>): Async<Value> {
  const latest = useAsync(load, [storeVersion.use()]);
  const shown = useRef(latest);
  if (latest.state !== 'busy') shown.current = latest;
  return shown.current;
}

export function valueOr<Value, Other>(loaded: Async<Value>, other: Other): Value | Other {
  return loaded.state === 'done' ? loaded.value : other;
}
