import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button } from '../components/button.tsx';
import { Notice } from '../components/states.tsx';
import { shell } from './bridge.ts';
import { attempt, toast } from './state.ts';

const TOAST_MS = 6000;

export function Toast(): JSX.Element | null {
  const shown = toast.use();
  useEffect(() => {
    const timer = shown?.tone === 'good' ? setTimeout(() => toast.set(undefined), TOAST_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  if (!shown) return null;
  const { tone, text, reveal } = shown;
  const actions = (
    <>
      {reveal && <Button onClick={() => attempt(() => shell('reveal', reveal))}>Show in folder</Button>}
      <Button kind="quiet" icon="close" label="Dismiss" onClick={() => toast.set(undefined)} />
    </>
  );
  return (
    <div class="toast">
      <Notice tone={tone} action={actions}>
        {text}
      </Notice>
    </div>
  );
}
