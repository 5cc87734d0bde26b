// What each kind of exported file holds.
import type { HeldInputs } from '../../../engine/capture/held-inputs.ts';
import { openPaths, tracksOfCall } from '../../../engine/capture/open.ts';
import { InputError } from '../../../engine/errors.ts';
import { callsWav, type HeardCall } from '../../../engine/report/call-audio.ts';
import { reportsCsv } from '../../../engine/report/csv.ts';
import { facts, section } from '../../../engine/report/document.ts';
import { reportsJson } from '../../../engine/report/json.ts';
import { markdown } from '../../../engine/report/markdown.ts';
import { htmlPage, type PageContent } from '../../../engine/report/page/html-page.ts';
import type { Provenance } from '../../../engine/report/provenance.ts';
import { summary } from '../../../engine/report/summary.ts';
import { traceSummary } from '../../../engine/traces/document.ts';
import type { AnalyzeEvent, AnalyzeResult, CheckedAnalyzeOptions } from '../analyze-options.ts';
import type { JobControl } from '../job.ts';
import { makeBundle } from './bundle.ts';
import type { ExportFormat } from './options.ts';
import type { Printer } from './print-pdf.ts';

export interface Material {
  readonly findings: Omit<AnalyzeResult, 'refusals'>;
  /** Undefined where a finished report is among the sources, whose captures are not at hand. */
  readonly raw: CheckedAnalyzeOptions | undefined;
  /** The calls that were decoded to be judged. */
  readonly held: HeldInputs;
  readonly provenance: Provenance;
  readonly stated: [name: string, value: string][];
  readonly audio: boolean;
  readonly call: number | undefined;
  readonly print: Printer;
  readonly control: JobControl<AnalyzeEvent>;
}

function rawOf({ raw }: Material): CheckedAnalyzeOptions {
  if (!raw) throw new InputError('A JSON report holds no captures. Give the run or the bundle that it was made from.');
  return raw;
}

/** For each report, its calls. */
async function heardCalls(material: Material, only?: number): Promise<HeardCall[][]> {
  const { paths, choices, pair } = rawOf(material);
  const opened = await openPaths(paths, choices, pair, (input) => material.held.open(input));
  try {
    const heard: HeardCall[][] = material.findings.reports.map(() => []);
    for (const [at, report] of material.findings.reports.entries()) {
      for (const { call } of report.calls.filter(({ call }) => (only ?? call) === call)) {
        material.control.signal.throwIfAborted();
        const tracks = await tracksOfCall(opened, report, call);
        heard[at].push({ tracks, playoutDepthMs: report.measurement.playout_target_ms });
      }
    }
    if (only && heard.flat().length === 0) throw new InputError(`There is no call ${only}. Calls count from 1.`);
    return heard;
  } finally {
    opened.close();
  }
}

function pageOf({ findings, stated, audio }: Material): PageContent {
  const subjects = new Set(findings.reports.map(({ subject }) => subject.sut_identifier));
  return { ...findings, title: [...subjects].join(', ') || 'Trace', provenance: stated, audio };
}

export const WRITERS: Record<ExportFormat, (material: Material) => string | Promise<string | Uint8Array>> = {
  async html(material) {
    const calls = material.raw ? await heardCalls(material) : [];
    return htmlPage({ ...pageOf(material), calls: calls.map((ofReport) => ofReport.map(({ tracks }) => tracks)) });
  },
  pdf: (material) => material.print(htmlPage({ ...pageOf(material), paper: true }), material.control.signal),
  zip: (material) =>
    makeBundle({ source: rawOf(material), traces: material.findings.traces }, material.provenance, material.control),
  json: ({ findings: { reports, traces = [] } }) => reportsJson(reports.length > 0 ? reports : traces),
  csv: ({ findings }) => reportsCsv(findings.reports),
  md: ({ findings: { reports, traces = [] }, stated }) =>
    markdown([...reports.flatMap(summary), ...traces.flatMap(traceSummary), ...section('Made', facts(stated))]),
  wav: async (material) => callsWav((await heardCalls(material, material.call)).flat()),
};

export const OF_TRACES_ALONE: readonly ExportFormat[] = ['html', 'pdf', 'json', 'md'];
