// Works every figure of a stranger's bundle out again, from its raw captures.
import { join, relative, sep } from 'node:path';
import { callFilesIn, isRunFolder, readRunJson } from '../../../engine/capture/run-folder.ts';
import { openRun } from '../../../engine/capture/run-reader.ts';
import { explain } from '../../../engine/errors.ts';
import { INSTRUMENT } from '../../../engine/instrument.ts';
import { readText } from '../../../engine/read-file.ts';
import { filesUnder, RECIPE_FILE, REPORT_FILE } from '../../../engine/report/bundle/contents.ts';
import { discrepancies } from '../../../engine/report/bundle/discrepancies.ts';
import { stimulusProblems } from '../../../engine/report/bundle/stimuli.ts';
import { LARGEST_REPORT_MB, parseJson, reportsJson } from '../../../engine/report/json.ts';
import type { Report } from '../../../engine/report/schema.ts';
import type { Standing, Verification } from '../../../engine/report/signing/verification.ts';
import { headline } from '../../../engine/report/summary.ts';
import { withScratchFolder } from '../../../native/scratch.ts';
import { analyze } from '../analyze.ts';
import type { AnalyzeEvent } from '../analyze-options.ts';
import type { JobControl } from '../job.ts';
import { openBundle } from './bundle.ts';

const MOST_PROBLEMS = 1000;
const EVIDENCE_FILE = /^evidence\/(\d+\/(run\.json|(calls|stimuli)\/[^/]+)|traces\.jsonl)$/;

export interface Audit extends Pick<Verification, 'rederived' | 'problems'> {
  readonly fault?: Extract<Standing, 'altered' | 'figures-differ'>;
}

/** Another version may well give the same figures, so its number alone is no difference. */
function againstStated(folder: string, reports: readonly Report[]): string[] {
  const stated = parseJson(readText(join(folder, REPORT_FILE), LARGEST_REPORT_MB), REPORT_FILE);
  const problems: string[] = [];
  let isOtherVersion = false;
  for (const problem of discrepancies(stated, JSON.parse(reportsJson(reports)))) {
    if (/^(\[\d+\]\.)?instrument\.version: /.test(problem)) isOtherVersion = true;
    else if (problems.push(problem) === MOST_PROBLEMS) break;
  }
  const remedy = `Another version than ${INSTRUMENT.version} made this bundle. Verify it with that one too.`;
  return isOtherVersion && problems.length > 0 ? [remedy, ...problems] : problems;
}

function choicesIn({ measurement, subject }: Report): string[] {
  const { declaration, non_standard } = measurement;
  return [
    ...(declaration ? [`A declared offset of ${declaration.offset_ms} ms is taken out: ${declaration.evidence}`] : []),
    ...(non_standard.length > 0 ? [`These settings are not the standard ones: ${non_standard.join(', ')}.`] : []),
    ...subject.stimuli.flatMap(({ id, moved }) => (moved ? `The signer placed the speech end of ${id}.` : [])),
  ];
}

/** A run may have been stopped early, or its slowest calls taken out. */
function missingCalls(run: string): string[] {
  if (readRunJson(run).kind === 'import') return [];
  const [held, planned] = [callFilesIn(run).size, openRun(run).manifest.settings.calls];
  return held < planned ? [`A run holds only ${held} of the ${planned} calls that it planned.`] : [];
}

async function audit(zip: Buffer, folder: string, control: JobControl<AnalyzeEvent>): Promise<Audit> {
  const { source, changed } = openBundle(zip, folder);
  // A page or a table slipped in beside the report would carry figures that nothing has checked.
  const strays = filesUnder(folder)
    .filter((name) => name !== REPORT_FILE && name !== RECIPE_FILE && !EVIDENCE_FILE.test(name))
    .map((name) => `${name} does not belong in a bundle.`);
  const { reports, refusals } = await analyze(source, control);
  control.signal.throwIfAborted();
  const figures = againstStated(folder, reports);
  for (const run of source.paths.filter(isRunFolder))
    figures.push(...(await stimulusProblems(run)).map((problem) => `${relative(folder, run)}: ${problem}`));
  if (reports.length === 0) figures.push('Its captures give no report.');
  const files = [...changed, ...strays].slice(0, MOST_PROBLEMS);
  if (figures.length > 0)
    return { fault: 'figures-differ', problems: [...files, ...refusals.map(({ reason }) => reason), ...figures] };
  if (files.length > 0) return { fault: 'altered', problems: files };
  const rederived = {
    calls: reports.reduce((sum, { calls }) => sum + calls.length, 0),
    turns: reports.reduce((sum, { measurements }) => sum + measurements.length, 0),
    headlines: reports.map((report) => `${report.subject.sut_identifier}: ${headline(report)}`),
    choices: [
      ...new Set(reports.flatMap(choicesIn)),
      ...source.paths.filter(isRunFolder).flatMap(missingCalls),
      ...refusals.map(({ reason }) => `Left out: ${reason.replaceAll(folder + sep, '')}`),
    ],
  };
  return { rederived, problems: [] };
}

export function auditBundle(zip: Buffer, control: JobControl<AnalyzeEvent>): Promise<Audit> {
  return withScratchFolder(async (folder) => {
    const found = await audit(zip, folder, control).catch((error): Audit => {
      const reason = explain(error);
      // A full disk is the reader's trouble, and says nothing of the bundle.
      if (reason === undefined || ['ENOSPC', 'EDQUOT', 'EMFILE'].includes(error.code)) throw error;
      return { fault: 'figures-differ', problems: [reason] };
    });
    return { ...found, problems: found.problems.map((problem) => problem.replaceAll(folder + sep, '')) };
  });
}
