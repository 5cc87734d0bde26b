import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { MeasureOptions } from '../../../main/jobs/measure-options.ts';
import { ask } from '../../app/bridge.ts';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';

interface Question {
  readonly hosts: readonly string[];
  answer(authorised: boolean): void;
}

export interface Authorise {
  /** Asks the user about any host that is new. It gives the job's `authorised` option, or undefined for a no. */
  confirm(options: MeasureOptions): Promise<boolean | undefined>;
  readonly dialog: JSX.Element | undefined;
}

export function useAuthorise(): Authorise {
  const [question, setQuestion] = useState<Question>();

  async function confirm(options: MeasureOptions): Promise<boolean | undefined> {
    const hosts = await ask('hostsToConfirm', options);
    if (hosts.length === 0) return false;
    const agreed = await new Promise<boolean>((answer) => setQuestion({ hosts, answer }));
    setQuestion(undefined);
    return agreed || undefined;
  }

  const dialog = question && (
    <Dialog title="May you call this system?" onClose={() => question.answer(false)}>
      <p>
        The calls go to <strong>{question.hosts.join(' and ')}</strong>, outside this machine. Test calls need the
        permission of whoever runs it, and may cost money. You are asked once for each host.
      </p>
      <div class="row actions">
        <Button onClick={() => question.answer(false)}>Cancel</Button>
        <Button kind="primary" onClick={() => question.answer(true)}>
          I am authorised: call
        </Button>
      </div>
    </Dialog>
  );
  return { confirm, dialog };
}
