// The HTML report: the window's own viewer and a run's data, in one file that can load nothing else.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packageFile } from '../../../native/package-files.ts';
import type { CallTracks } from '../../capture/track.ts';
import { markedIn } from './boundaries.ts';
import { embedCalls } from './embed-calls.ts';
import { callElement, DATA_ELEMENT, type Findings, PAGE_FORMAT, type PageData } from './page-data.ts';

export interface PageContent extends Findings {
  readonly title: string;
  readonly provenance?: PageData['provenance'];
  /** For each report, its calls, numbered as it numbers them. */
  readonly calls?: readonly (readonly CallTracks[])[];
  /** Without it, the calls keep their packets and signalling, and no sample of any voice. */
  readonly audio: boolean;
  /** For a PDF: the page is the printed lab report alone. */
  readonly paper?: boolean;
}

const hashSource = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** The users' and the far end's text goes in only as JSON, in which no tag can open or close. */
export function htmlPage({ calls = [], audio, paper = false, provenance = [], ...findings }: PageContent): string {
  const [script, style] = ['js', 'css'].map((type) => readFileSync(packageFile('dist', `report-page.${type}`), 'utf8'));
  const judged = (paper ? [] : calls).flatMap((ofReport, report) => {
    const turns = Map.groupBy(findings.reports[report].measurements, ({ call }) => call);
    return ofReport.map((tracks) => ({
      id: callElement(report, tracks.call),
      tracks,
      turns: turns.get(tracks.call) ?? [],
      markedNs: markedIn(findings.reports[report], tracks.call),
    }));
  });
  const embedded = embedCalls(judged, audio);
  const data: PageData = { format: PAGE_FORMAT, ...findings, provenance, audio: embedded.audio, paper };
  const policy = `default-src 'none'; script-src ${hashSource(script)}; style-src ${hashSource(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return [
    '<!doctype html>',
    '<html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    '<title>Turnscope report</title><link rel="icon" href="data:,">',
    `<style>${style}</style></head><body>`,
    '<noscript>This report needs JavaScript. It uses no network.</noscript>',
    `<script type="application/json" id="${DATA_ELEMENT}">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>`,
    ...embedded.texts.map((text, at) => `<script type="text/plain" id="${judged[at].id}">${text}</script>`),
    `<script>${script}</script></body></html>\n`,
  ].join('\n');
}
