import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, turnscope } from './support/cli.ts';
import { describeWindow, withWindow } from './support/describe-window.ts';
import { UNSEEN_MS, writeTracedCall } from './support/traced-call.ts';
import { answerDialogs } from './support/window.ts';

const { recording, rasa, livekit } = await writeTracedCall(scratch());
const analyze = (...args) => turnscope(['analyze', recording, '--caller', 'left', '--json', ...args]);
const near = (ms) => expect.closeTo(ms, -1);

test.concurrent('a joined trace shows what the agent does not see, and moves no measured figure', async () => {
  const [[plain], [report, trace]] = [(await analyze()).json, (await analyze('--trace', livekit)).json];
  expect(report.results.ingress).toEqual(plain.results.ingress);
  expect(trace.ledger).toMatchObject({ responded: 4, 'agent-initiated': 1 });
  const [{ waterfalls }] = report.breakdowns;
  expect(waterfalls.map(({ stages }) => stages.map(({ ms }) => ms))).toEqual(
    [320, 920, 120, 620].map((llmMs) => [300, llmMs, 100, near(UNSEEN_MS)]),
  );
});

test.concurrent("a tracker's holding lines and apologies set the answer clock on the audio", async () => {
  const [report] = (await analyze('--trace', rasa)).json;
  expect(report.measurements.map(({ answer_ms }) => answer_ms)).toEqual([near(900), near(3600), null, near(1200)]);
  expect(report.results).toMatchObject({ answer_source: 'trace', n_without_answer: 1 });
  expect(report.breakdowns[0].ledger).toMatchObject({ responded: 3, error: 1 });
});

test.concurrent('a trace that the run keeps, and that is given again, counts once', async () => {
  const run = join(scratch(), 'run');
  await analyze('--trace', livekit, '--out', run);
  for (const again of [[], ['--trace', livekit]]) {
    const { json } = await turnscope(['analyze', run, ...again, '--json']);
    expect(json[0].breakdowns.map(({ waterfalls }) => waterfalls.length)).toEqual([4]);
  }
});

test.concurrent('a trace that does not fit is refused', async () => {
  const refusal = await analyze('--trace', rasa, '--clock-offset', 5000);
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringMatching(/Only 0 of the run's 4 turns/) });
});

test.concurrent("a tracker's URL gives what its file does, and the token is never shown", async () => {
  const server = createServer(({ url }, response) =>
    url.endsWith('token=open-sesame') ? response.end(readFileSync(rasa)) : response.writeHead(401).end(),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/conversations/caller/tracker`;
  const [file, fetched, refused] = await Promise.all([
    turnscope(['analyze', rasa, '--json']),
    turnscope(['analyze', url, '--json'], { TURNSCOPE_RASA_TOKEN: 'open-sesame' }),
    turnscope(['analyze', `${url}?token=open-barley`]),
  ]).finally(() => server.close());
  expect(fetched.json).toEqual([{ ...file.json[0], files: [url] }]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/HTTP\s401/) });
  expect(fetched.stdout + refused.stderr).not.toMatch(/sesame|barley/);
});

describeWindow('in the window', () => {
  test('a trace is joined to a run, which shows the waterfalls and the ledger', async () => {
    const home = scratch();
    const run = join(home, 'run');
    await analyze('--out', run);
    await withWindow(home, [run], async (window) => {
      const { page } = window;
      await answerDialogs(window, livekit);
      await page.getByRole('button', { name: 'More' }).click();
      await page.getByRole('button', { name: 'Join a trace…' }).click();
      await page.getByRole('tab', { name: 'Stages' }).click();
      const remainder = page.locator('.waterfall tr', { hasText: 'Not seen by the agent' }).locator('td');
      expect(Number(await remainder.nth(-2).textContent())).toEqual(near(UNSEEN_MS));
      await page.getByRole('tab', { name: 'Trace' }).click();
      expect(await page.getByRole('region', { name: 'Ledger' }).textContent()).toMatch(
        /4 responded.*1 agent-initiated/,
      );
    });
  });
});
