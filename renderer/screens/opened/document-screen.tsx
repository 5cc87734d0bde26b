import type { ComponentType, JSX } from 'preact';
import type { Document } from '../../app/state.ts';
import { AnalysisScreen } from './analysis-screen.tsx';
import { ComparisonScreen } from './comparison-screen.tsx';
import { VerificationScreen } from './verification.tsx';

const VIEWS: Record<Document['kind'], ComponentType<{ document: Document }>> = {
  analysis: AnalysisScreen,
  comparison: ComparisonScreen,
  verification: VerificationScreen,
};

export function DocumentScreen({ document }: { document: Document }): JSX.Element {
  const View = VIEWS[document.kind];
  return <View document={document} />;
}
