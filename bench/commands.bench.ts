// How soon the command line answers, beside Node doing nothing.
import { spawnSync } from 'node:child_process';
import { percentile } from '../engine/statistics.ts';
import { hostNow } from '../native/clock.ts';
import { homePath } from '../native/home.ts';
import { packageFile } from '../native/package-files.ts';
import { turnscope } from './cli.ts';
import { report } from './row.ts';

const REPEATS = 15;

function medianMs(args: readonly string[]): number {
  const timesMs = Array.from({ length: REPEATS }, () => {
    const startNs = hostNow();
    const { status } = spawnSync(process.execPath, args, { stdio: 'ignore' });
    if (status !== 0) throw new Error(`${args.join(' ')} failed.`);
    return (hostNow() - startNs) / 1e6;
  });
  return Math.round(percentile(timesMs, 50));
}

const commandMs = (...args: string[]): number => medianMs([packageFile('dist', 'turnscope.js'), ...args]);

const demo = await turnscope(['demo']);
report({
  measure: '`demo`, with its calibration',
  goal: '≤ 30 s',
  figure: `${demo.wallS.toFixed(1)} s, ${demo.peakMb.toFixed(0)} MB`,
  baseline: 'rtpbench: 60 s to calibrate (published)',
  met: demo.code === 0 && demo.wallS <= 30,
});

const baseline = `Node with no program: ${medianMs(['-e', ''])} ms`;
const helpMs = commandMs('--help');
report({ measure: '`--help`', goal: '≤ 100 ms', figure: `${helpMs} ms`, baseline, met: helpMs <= 100 });

const small = [['stimuli'], ['key'], ['prune', '--older-than', '30'], ['analyze', homePath('runs')]];
const timesMs = small.map((args) => commandMs(...args));
report({
  measure: "`stimuli`, `key`, `prune`, and `analyze` of the demo's run",
  goal: '≤ 500 ms each',
  figure: `${timesMs.join(', ')} ms`,
  baseline,
  met: Math.max(...timesMs) <= 500,
});
