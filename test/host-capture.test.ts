// The kernel's view of a live run, through dumpcap, against the run's own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { QUICK, reported } from './support/calls.ts';
import { scratch, turnscope, withResponder } from './support/cli.ts';
import { describeWith, onPath } from './support/needs.ts';

/** An address of the loopback that nothing else uses, so that only this test's calls are captured. */
const HOST = '127.0.7.7';
/** dumpcap gets its packets from the kernel in batches, at least this often. */
const BATCH_MS = 500;

async function captured(path, body) {
  const dumpcap = spawn('dumpcap', ['-q', '-i', 'lo', '-f', `udp and host ${HOST}`, '-w', path]);
  const closed = once(dumpcap, 'close');
  let said = '';
  dumpcap.stderr.on('data', (text) => {
    said += text;
  });
  try {
    await vi.waitFor(() => expect(said).toContain('File:'), 30_000);
    const result = await body();
    await setTimeout(BATCH_MS);
    return result;
  } finally {
    dumpcap.kill('SIGINT');
    await closed;
  }
}

const needs = { dumpcap: onPath('dumpcap'), 'root on Linux': process.platform === 'linux' && process.getuid() === 0 };

describeWith(needs, 'a capture of a live run', () => {
  test("gives the run's own figures within 0.25 ms, as host-capture", async () => {
    const path = join(scratch(), 'live.pcapng');
    const responder = ['--listen', `sip:${HOST}:0`, '--delay', '213,457,353', '--answer', 'short-answer'];
    const measure = (address) => turnscope(['measure', address, ...QUICK, '--calls', 1, '--turns', 4]);
    const [own] = (await captured(path, () => withResponder(responder, measure))).json;
    const [seen] = (await turnscope(['analyze', path, '--json'])).json;

    expect(seen.measurement.reference_point).toBe('host-capture');
    expect(seen.results).toMatchObject({ n_attempted: 4, n_reported: 4, bound: 'upper-bound' });
    for (const clock of ['ingress_ms', 'playout_ms']) {
      const apartMs = reported(own).map(({ turn, figure }) =>
        Math.abs(figure[clock] - seen.measurements[turn - 1].figure[clock]),
      );
      // A busy host can come between any one stamp and its packet.
      expect(apartMs.sort((one, other) => one - other)[(apartMs.length - 1) >> 1]).toBeLessThan(0.25);
    }
  });
});
