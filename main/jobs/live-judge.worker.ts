import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { analyseCall } from '../../engine/analysis/analyse-call.ts';
import { STANDARD_SETTINGS } from '../../engine/analysis/settings.ts';
import { openRun, readCall } from '../../engine/capture/run-reader.ts';
import { judgeCase } from '../../engine/cases/judge-call.ts';
import type { Verdicts } from './live-judge.ts';

const port = parentPort as MessagePort;
const run = openRun(workerData as string);
const settings = { ...STANDARD_SETTINGS, playout_target_ms: run.manifest.settings.playout_target_ms };

port.on('message', async (call: number) => {
  const tracks = await readCall(run, call);
  const judged =
    run.manifest.kind === 'cases'
      ? { turns: [], verdict: await judgeCase(run, tracks) }
      : { turns: analyseCall(tracks, settings).turns };
  port.postMessage({ codec: tracks.codec, ...judged } satisfies Verdicts);
});
