import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { verificationSummary } from '../../../engine/report/signing/verification.ts';
import { ask, perform, shell } from '../../app/bridge.ts';
import { attempt, type Document, show, toast } from '../../app/state.ts';
import { fileName } from '../../app/words.ts';
import { Blocks } from '../../components/blocks.tsx';
import { Button } from '../../components/button.tsx';
import { Busy, Failure } from '../../components/states.tsx';
import { useAsync } from '../../components/use-async.ts';
import { RunActions } from './run-actions.tsx';

export function VerificationScreen({ document }: { document: Document }): JSX.Element {
  const [file] = document.paths;
  const [keys, setKeys] = useState<string[]>([]);
  const verified = useAsync(() => perform('verify', { file, keys }), [keys]);
  const verification = verified.state === 'done' ? verified.value : undefined;

  async function chooseKey(): Promise<void> {
    const chosen = await shell('chooseFiles', { title: "The signer's public key" });
    if (chosen.length > 0) setKeys(chosen);
  }
  async function trust(): Promise<void> {
    await ask('trustKey', keys[0]);
    toast.set({ tone: 'good', text: 'This key is now trusted.' });
    setKeys([]);
  }

  return (
    <div class="work">
      <header class="toolbar">
        <h1 class="clip grow" title={file}>
          {fileName(file)}
        </h1>
        {keys.length > 0 && verification?.status === 'trusted' && (
          <Button kind="quiet" onClick={() => attempt(trust)}>
            Always trust this key
          </Button>
        )}
        <Button kind={verification?.status === 'unknown-key' ? 'primary' : 'quiet'} onClick={() => attempt(chooseKey)}>
          Give the signer's key…
        </Button>
        <Button kind="quiet" onClick={() => setKeys([...keys])}>
          Verify again
        </Button>
        {verification?.rederived && (
          <Button kind="quiet" onClick={() => show({ kind: 'analysis', paths: [verification.file] })}>
            Open its calls
          </Button>
        )}
        {verification?.rederived && <RunActions source={{ paths: [verification.file] }} document={document} />}
      </header>
      {verified.state === 'busy' && <Busy title="Verifying" />}
      {verified.state === 'failed' && <Failure title="This cannot be verified" detail={verified.message} />}
      {verification && (
        <div class="scroll">
          <section class="panel reading" aria-label="Verification">
            <Blocks blocks={verificationSummary(verification)} />
          </section>
        </div>
      )}
    </div>
  );
}
