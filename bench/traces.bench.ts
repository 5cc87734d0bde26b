// A million LiveKit records, from the file to the summary in the terminal, beside the least that any reader must do.
import { execFileSync } from 'node:child_process';
import { appendFileSync, createReadStream, statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { hostNow } from '../native/clock.ts';
import { homePath } from '../native/home.ts';
import { packageFile } from '../native/package-files.ts';
import { eouMetrics, llmMetrics, ttsMetrics } from '../test/support/livekit-metrics.ts';
import { report } from './row.ts';

const TURNS = 333_334;
const BATCH = 10_000;
const GOAL_S = 3;
const path = homePath('metrics.jsonl');

function turnLines(turn: number): string {
  const [id, atMs] = [`speech_${turn.toString(16).padStart(12, '0')}`, turn * 10_000];
  const records = [
    llmMetrics(id, atMs + 500, 300 + (turn % 401)),
    eouMetrics(id, atMs, 400 + (turn % 211)),
    ttsMetrics(id, atMs + 1000, 90 + (turn % 97)),
  ];
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

async function seconds(work: () => unknown): Promise<number> {
  const startNs = hostNow();
  await work();
  return (hostNow() - startNs) / 1e9;
}

for (let from = 0; from < TURNS; from += BATCH) {
  appendFileSync(path, Array.from({ length: Math.min(BATCH, TURNS - from) }, (_, at) => turnLines(from + at)).join(''));
}

let output = '';
const times: number[] = [];
for (let run = 0; run < 3; run++) {
  const analyze = (): void => {
    output = execFileSync(process.execPath, [packageFile('dist', 'turnscope.js'), 'analyze', path], {
      encoding: 'utf8',
    });
  };
  times.push(await seconds(analyze));
}
const [, medianS] = times.sort((a, b) => a - b);
const parseS = await seconds(async () => {
  for await (const line of createInterface({ input: createReadStream(path) })) JSON.parse(line);
});

report({
  measure: `analyze a million LiveKit records (${Math.round(statSync(path).size / 1e6)} MB), median of 3`,
  goal: `under ${GOAL_S} s`,
  figure: `${medianS.toFixed(2)} s`,
  baseline: `readline and JSON.parse alone: ${parseS.toFixed(2)} s`,
  met: medianS < GOAL_S && output.includes(`${TURNS} responded`),
});
