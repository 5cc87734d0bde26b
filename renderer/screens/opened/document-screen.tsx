import type { ComponentType, JSX } from 'preact';
import type { Document } from '../../app/state.ts';
import { Failure } from '../../components/states.tsx';
import { AnalysisScreen } from './analysis-screen.tsx';

const VIEWS: Partial<Record<Document['kind'], ComponentType<{ document: Document }>>> = {
  analysis: AnalysisScreen,
};

export function DocumentScreen({ document }: { document: Document }): JSX.Element {
  const View = VIEWS[document.kind];
  return View ? <View document={document} /> : <Failure title="The window cannot show this" />;
}
