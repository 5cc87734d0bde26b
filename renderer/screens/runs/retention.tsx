import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { counted } from '../../../engine/report/words.ts';
import { expiredOptionsSchema } from '../../../main/jobs/library-options.ts';
import { ask } from '../../app/bridge.ts';
import { attempt, toast, trashRuns } from '../../app/state.ts';
import { valueOr } from '../../app/use-stored.ts';
import { dateTime, runName } from '../../app/words.ts';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { useAsync } from '../../components/use-async.ts';
import { Fields } from '../../form/fields.tsx';
import type { FieldSpec } from '../../form/model.ts';
import { formOf, submitting, useDraft } from '../../form/use-form.ts';

const FIELDS: readonly FieldSpec[] = [
  { path: 'olderThanDays', flag: '--older-than', kind: 'number', label: 'Days to keep a run', placeholder: 'no limit' },
];

/** Moves the runs that are past the limit, if there is one, to the system's trash. */
export async function applyRetention(): Promise<void> {
  if ((await ask('retention', undefined)) === undefined) return;
  const { days, runs } = await ask('expiredRuns', {});
  if (runs.length === 0) return;
  await trashRuns(runs.map(({ folder }) => folder));
  toast.set({
    tone: 'good',
    text: `Moved ${counted(runs.length, 'run')} older than ${counted(days, 'day')} to the trash.`,
  });
}

export function RetentionDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const form = formOf(useDraft(), FIELDS, expiredOptionsSchema);
  const days = form.options?.olderThanDays;
  const preview = useAsync(async () => (days ? (await ask('expiredRuns', { olderThanDays: days })).runs : []), [days]);
  const expired = valueOr(preview, []);
  useEffect(
    () => attempt(async () => form.change({ olderThanDays: String((await ask('retention', undefined)) ?? '') })),
    [],
  );

  async function save(): Promise<void> {
    await ask('setRetention', { olderThanDays: days });
    onClose();
    await applyRetention();
  }

  return (
    <Dialog title="Retention" onClose={onClose}>
      <form class="stack" onSubmit={submitting(form, () => attempt(save))}>
        <p class="muted">
          Runs hold voices. With a limit, older runs go to the system's trash each time the app starts.
        </p>
        <Fields fields={FIELDS} form={form} />
        {expired.length > 0 && (
          <ul class="short-list" aria-label="Runs past the limit">
            {expired.map((run) => (
              <li key={run.folder}>
                {[dateTime(run.head?.started_unix_ms ?? 0), runName(run), ...run.labels].join(' · ')}
              </li>
            ))}
          </ul>
        )}
        <div class="row actions">
          <Button kind={expired.length > 0 ? 'danger' : 'primary'} type="submit" disabled={preview.state !== 'done'}>
            {expired.length > 0 ? `Save, and trash ${counted(expired.length, 'run')}` : 'Save'}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
