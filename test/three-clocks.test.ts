import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { STANDARD_SETTINGS } from '../engine/analysis/settings.ts';
import { analyze } from '../main/index.ts';
import { scratch, start, turnscope, withResponder } from './support/cli.ts';

const HOLDING_LINE_MS = 1786;
const CALLS = ['--calls', 10, '--concurrency', 10, '--turns', 1];

/** Calls an agent that holds the caller, with the default manners, and gives the file of the report. */
function measured(holdingMs, answerMs) {
  const agent = ['--delay', holdingMs, '--holding', answerMs - holdingMs - HOLDING_LINE_MS];
  return withResponder(['--listen', 'ws://127.0.0.1:0', ...agent], async (address) => {
    const [run, file] = ['run', 'report.json'].map((name) => join(scratch(), name));
    await start(['measure', address, '--codec', 'pcmu', ...CALLS, '--no-calibrate', '--out', run]).done;
    // The clocks are seconds apart, so a stall of the host need not cost a turn.
    const { reports } = await analyze({ paths: [run], settings: { ...STANDARD_SETTINGS, pacing_limit_ms: 1000 } });
    writeFileSync(file, JSON.stringify(reports[0]));
    return { file, report: reports[0] };
  });
}

test('a holding line and the answer after it are both shown, and compare sees a change in either', async () => {
  const [base, quickAnswer, quickLine] = await Promise.all([
    measured(1500, 9000),
    measured(1500, 7000),
    measured(900, 9000),
  ]);
  const near = (ms) => expect.closeTo(ms, -2);
  expect(base.report.results).toMatchObject({ ingress: { p50_ms: near(1500) }, answer: { p50_ms: near(9000) } });
  expect(base.report.notes.join()).toMatch(/10 different questions got the same reply/);

  const changesTo = async ({ file }) => {
    const [{ changes }] = (await turnscope(['compare', base.file, file, '--json'])).json;
    return Object.fromEntries(changes.map(({ clock, ...change }) => [clock, change]));
  };
  const [same, faster] = [{ change_ms: near(0) }, (ms) => ({ change_ms: near(-ms), verdict: 'faster' })];
  expect(await changesTo(quickAnswer)).toMatchObject({ ingress: same, answer: faster(2000) });
  expect(await changesTo(quickLine)).toMatchObject({ ingress: faster(600), answer: same });
});
