import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { AnalyzeOptions } from '../../../main/jobs/analyze-options.ts';
import { shell } from '../../app/bridge.ts';
import { attempt, type Document, exportAction, place, show } from '../../app/state.ts';
import { Button } from '../../components/button.tsx';
import { type MenuAction, MoreMenu } from '../../components/more-menu.tsx';
import { CheckDialog } from './check-dialog.tsx';
import { ExportDialog } from './export-dialog.tsx';

interface RunActionsProps {
  readonly source: AnalyzeOptions;
  readonly document: Document;
  /** A trace has none, so it cannot be compared or checked. */
  readonly hasReports?: boolean;
  readonly more?: readonly MenuAction[];
}

/** What can be done with any run, file or bundle that is open. */
export function RunActions({ source, document, hasReports = true, more = [] }: RunActionsProps): JSX.Element {
  const [dialog, setDialog] = useState<'export' | 'check'>();
  const isInView = place.use() === document;
  useEffect(() => {
    if (!isInView) return undefined;
    const action = (): void => setDialog('export');
    exportAction.set(action);
    return () => void (exportAction.get() === action && exportAction.set(undefined));
  }, [isInView]);

  async function compareWithFile(): Promise<void> {
    const [other] = await shell('chooseFiles', { title: 'Compare with a report, bundle, capture or recording' });
    if (other) show({ kind: 'comparison', paths: [other, ...source.paths], source });
  }

  const onReports = [
    { title: 'Compare with a file…', act: () => attempt(compareWithFile) },
    { title: 'Check against a policy…', act: () => setDialog('check') },
  ];
  const close = (): void => setDialog(undefined);
  return (
    <>
      <MoreMenu actions={[...(hasReports ? onReports : []), ...more]} />
      <Button icon="download" onClick={() => setDialog('export')}>
        Export
      </Button>
      {dialog === 'export' && <ExportDialog source={source} onClose={close} />}
      {dialog === 'check' && <CheckDialog source={source} onClose={close} />}
    </>
  );
}
