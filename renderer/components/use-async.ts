import { useEffect, useState } from 'preact/hooks';

export type Async<Value> =
  | { readonly state: 'busy' }
  | { readonly state: 'done'; readonly value: Value }
  | { readonly state: 'failed'; readonly message: string };

const BUSY = { state: 'busy' } as const;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs `load` again whenever `inputs` change, and never shows the answer to earlier inputs. */
export function useAsync<Value>(load: () => Promise<Value>, inputs: readonly unknown[]): Async<Value> {
  const [latest, setLatest] = useState<{ inputs: readonly unknown[]; result: Async<Value> }>();
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setLatest({ inputs, result: { state: 'done', value } }),
      (error) => wanted && setLatest({ inputs, result: { state: 'failed', message: messageOf(error) } }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return latest?.inputs.every((input, index) => Object.is(input, inputs[index])) ? latest.result : BUSY;
}
