import type { CaseVerdict } from '../../../engine/cases/schema.ts';
import { casesPassed, casesSummary } from '../../../engine/cases/summary.ts';
import { print, printJson } from '../output.ts';
import { terminalText } from './document.ts';

/** Prints verdicts, and says whether they passed. */
export function showCases(verdicts: readonly CaseVerdict[], json = false): boolean {
  if (json) verdicts.forEach(printJson);
  else print(terminalText(casesSummary(verdicts)));
  return casesPassed(verdicts);
}
