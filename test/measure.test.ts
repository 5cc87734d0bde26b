// Whole runs through the command line, against the reference responder in its own process.
import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { expectTrue, QUICK, reported, shownTurns, truthsOf } from './support/calls.ts';
import { scratch, start, turnscope, withResponder } from './support/cli.ts';
import { describeWith } from './support/needs.ts';

const SHORT = ['--answer', 'short-answer', '--json'];

/** Measures a responder with these flags. Gives the outcome, its one report, and the responder's own log. */
function measureResponder(responderFlags, flags, env = {}) {
  const body = async (line, responder) => {
    const out = join(scratch(), 'run');
    const outcome = await turnscope(['measure', JSON.parse(line).address, ...QUICK, '--out', out, ...flags], env);
    return { ...outcome, out, report: outcome.json[0], truths: truthsOf(responder) };
  };
  return withResponder([...SHORT, ...responderFlags], body, env);
}

describe.concurrent('a run', () => {
  test.for([
    ['SIP', [], [], {}],
    ['SIP with A-law', [], ['--codec', 'PCMA'], {}],
    ['bare RTP', ['--listen', 'rtp://127.0.0.1:0'], [], {}],
    ['the portable loop', [], [], { TURNSCOPE_MEDIA_LOOP: 'portable' }],
    ['an agent that sends only while it speaks', ['--dtx'], [], {}],
    ['a noisy line', ['--noise', '-50'], [], {}],
  ])('over %s gives the true latency of each turn', async ([, responderFlags, flags, env]) => {
    const calls = ['--calls', 3, '--concurrency', 3, '--turns', 2];
    const { report, truths, code } = await measureResponder(
      ['--delay', '137,353', ...responderFlags],
      [...calls, ...flags],
      env,
    );
    expect(code).toBe(0);
    expect(report.results).toMatchObject({ n_attempted: 6, bound: 'upper-bound', turn_indices: expect.any(Array) });
    expectTrue(report, truths);
  });

  test('waits out a greeting, and keeps a negative latency', async () => {
    const flags = ['--greeting-wait', 1000, '--calls', 3, '--concurrency', 3, '--turns', 1];
    const { report, truths } = await measureResponder(['--greeting', '--delay', '-150'], flags);
    expectTrue(report, truths);
    for (const turn of reported(report)) {
      expect(turn.ingress_ms.headline).toBeLessThan(0);
      expect(turn.unprompted_end_ns).toBeGreaterThan(0);
    }
  });

  test('counts an unanswered turn, and goes on', async () => {
    const { report } = await measureResponder(['--silent-every', 2], ['--turns', 3, '--timeout', 1500]);
    expect(report.measurements).toHaveLength(3);
    expect(report.measurements[1].status).toBe('discarded');
    expect(report.results.n_reported + report.results.n_discarded).toBe(3);
  });

  test('is re-derived exactly from its folder, which is private, and never overwritten', async () => {
    const config = join(scratch(), 'agent.yaml');
    writeFileSync(config, 'prompt: a secret prompt');
    const { report, out } = await measureResponder([], ['--turns', 1, '--name', 'Agent 7', '--config', config]);
    expect(report.subject).toMatchObject({
      sut_identifier: 'Agent 7',
      sut_config_sha256: expect.stringMatching(/^\w{64}$/),
    });
    expect(readFileSync(join(out, 'run.json'), 'utf8')).not.toContain('secret prompt');
    expect((await turnscope(['analyze', out, '--json'])).json).toEqual([report]);
    expect(JSON.parse(readFileSync(join(out, 'report.json'), 'utf8'))).toEqual(report);
    if (process.platform !== 'win32') expect(statSync(out).mode & 0o077).toBe(0);
    const again = await turnscope(['measure', 'reference', '--out', out]);
    expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('never overwritten') });
  });

  test('ends a call at its maximum length, and counts the turns that it cost', async () => {
    const { report, stderr } = await measureResponder([], ['--turns', 5, '--max-call', 3]);
    expect(stderr).toContain('--max-call');
    expect(report.results.n_attempted).toBe(5);
    expect(report.results.discard_reasons.call_failed).toBeGreaterThanOrEqual(3);
  });
});

describe.concurrent.skipIf(process.platform === 'win32')('a run that is cut short', () => {
  function interrupted(interrupt) {
    return withResponder(SHORT, async (line, responder) => {
      const out = join(scratch(), 'run');
      const run = start(['measure', JSON.parse(line).address, ...QUICK, '--turns', 50, '--out', out]);
      await vi.waitFor(() => expect(run.output.stderr).toMatch(/turn 2/), 60_000);
      await interrupt(run, responder);
      return { ...(await run.done), out, truths: truthsOf(responder) };
    });
  }

  test('by Ctrl-C hangs up, and reports the turns so far', async () => {
    const { json, out, truths } = await interrupted((run) => run.child.kill('SIGINT'));
    expect(json[0].results.n_attempted).toBeLessThan(10);
    expectTrue(json[0], truths);
    expect(readFileSync(join(out, 'calls/0001.pcapng'), 'latin1')).toContain('BYE sip:');
  });

  test('by kill -9 loses no finished turn', async () => {
    const { out, truths, stderr } = await interrupted((run) => run.child.kill('SIGKILL'));
    const [report] = (await turnscope(['analyze', out, '--json'])).json;
    expectTrue(report, truths);
    expect(reported(report).length).toBeGreaterThanOrEqual(shownTurns(stderr));
  });

  test('by the agent hanging up counts the rest as failed', async () => {
    const { json, stderr } = await interrupted((_run, responder) => responder.child.kill());
    expect(stderr).toMatch(/hung up/);
    expect(json[0].results.n_attempted).toBe(50);
    expect(json[0].results.discard_reasons.call_failed).toBeGreaterThan(40);
  });

  test('by a suspension gives right figures or discards, and then goes on', async () => {
    const { json, truths } = await interrupted(async (run) => {
      await new Promise((resolve) => setTimeout(resolve, 900));
      run.child.kill('SIGSTOP');
      await new Promise((resolve) => setTimeout(resolve, 1500));
      run.child.kill('SIGCONT');
      await vi.waitFor(() => expect(run.output.stderr).toMatch(/turn 4/), 60_000);
      run.child.kill('SIGINT');
    });
    expectTrue(json[0], truths);
  });
});

describe.concurrent('a run that cannot be made', () => {
  test('names a port that sends no media, and exits 1 with its denominator', async () => {
    const mute = createSocket('udp4');
    await once(mute.bind(0, '127.0.0.1'), 'listening');
    const target = `rtp://127.0.0.1:${mute.address().port}`;
    const { code, json, stderr } = await turnscope(['measure', target, ...QUICK, '--turns', 3, '--timeout', 300]);
    mute.close();
    expect(code).toBe(1);
    expect(stderr).toMatch(/NAT or firewall/);
    expect(json[0].results).toMatchObject({ n_attempted: 3, n_reported: 0, ingress: { p50_ms: null } });
  });

  test.for([
    [['measure', 'agent@example'], /is not a target/],
    [['measure', 'rtp://127.0.0.1'], /rtp:\/\/HOST:PORT/],
    [['measure', 'reference', '--turns', '0'], /turns/],
    [['measure', 'reference', '--calls', 'many'], /plain number/],
    [['measure', 'reference', '--stimulus', 'no-such.wav'], /no-such\.wav does not exist/],
    [['measure', 'reference', '--config', 'no-such.yaml'], /no-such\.yaml does not exist/],
  ])('%j exits 2 with one plain message', async ([args, message]) => {
    const { code, stderr, stdout } = await turnscope(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr.trim().split('\n')).toHaveLength(1);
  });
});

describeWith(['tshark'], 'a capture', () => {
  test('reads in tshark as SIP and RTP, with nothing malformed', async () => {
    const { out } = await measureResponder([], ['--turns', 1]);
    const fields = ['-T', 'fields', '-e', '_ws.col.Protocol', '-e', 'sip.User-Agent', '-e', '_ws.malformed'];
    const listing = execFileSync('tshark', ['-r', join(out, 'calls/0001.pcapng'), ...fields], {
      stdio: 'pipe',
    }).toString();
    const protocols = new Set(
      listing
        .trim()
        .split('\n')
        .map((line) => line.split('\t')[0]),
    );
    protocols.delete('RTCP');
    expect([...protocols].sort()).toEqual(['RTP', 'SIP', 'SIP/SDP']);
    expect(listing).toContain('Turnscope/');
    expect(listing).not.toMatch(/malformed/i);
  });
});
