import type { JSX } from 'preact';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';

export interface Question {
  readonly hosts: readonly string[];
  confirm(): void;
}

export function AuthoriseDialog({ hosts, confirm, onClose }: Question & { onClose: () => void }): JSX.Element {
  function agree(): void {
    onClose();
    confirm();
  }
  return (
    <Dialog title="May you call this system?" onClose={onClose}>
      <p>
        The calls go to <strong>{hosts.join(' and ')}</strong>, outside this machine. Test calls need the permission of
        whoever runs it, and may cost money. You are asked once for each host.
      </p>
      <div class="row actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button kind="primary" onClick={agree}>
          I am authorised: call
        </Button>
      </div>
    </Dialog>
  );
}
