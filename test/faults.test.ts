// What goes wrong around a run. Each ends in a right figure, a discard or a clear error, and loses no finished turn.
import { execFile, spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { MU_LAW } from '../engine/audio/g711.ts';
import { rtpPacket } from '../engine/rtp/packet.ts';
import { builtIn } from '../engine/stimuli/built-in.ts';
import { samplesAt } from '../engine/stimuli/stimulus.ts';
import { expectTrue, QUICK, reported, shownTurns, truthsOf } from './support/calls.ts';
import { CLI, hostStalled, scratch, start, turnscope, withResponder } from './support/cli.ts';
import { describeWith } from './support/needs.ts';

const RESPONDER = ['--answer', 'short-answer', '--json'];
const addressIn = (line) => JSON.parse(line).address;

/** A bare RTP peer that sends speech without end, so many packets every 20 ms. */
async function measureTalker(packetsPerTick, flags) {
  const speech = MU_LAW.encoder().encode(await samplesAt(builtIn('long-answer')[0], 8000));
  const socket = createSocket('udp4');
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  let timer = null;
  socket.once('message', (_bytes, caller) => {
    let frame = 0;
    timer = setInterval(() => {
      for (const end = frame + packetsPerTick; frame < end; frame++) {
        const at = (frame * 160) % (speech.length - 160);
        const header = { marker: false, payloadType: 0, sequence: frame, timestamp: frame * 160, ssrc: 7 };
        socket.send(rtpPacket(header, speech.subarray(at, at + 160)), caller.port, caller.address);
      }
    }, 20);
  });
  const outcome = await start(['measure', `rtp://127.0.0.1:${socket.address().port}`, ...QUICK, ...flags]).done;
  clearInterval(timer);
  socket.close();
  return outcome;
}

describe.concurrent('a peer', () => {
  test('that floods has its call ended, with the reason', async () => {
    const { code, json, stderr } = await measureTalker(200, ['--turns', 2, '--max-call', 60]);
    expect(stderr).toMatch(/flooded/);
    expect(json[0].results).toMatchObject({ n_attempted: 2, n_reported: 0 });
    expect(code).toBe(1);
  });

  test('that never stops talking gives no figure, and is hung up on', async () => {
    const { code, json, stderr } = await measureTalker(1, ['--turns', 2, '--max-call', 4, '--greeting-wait', 3000]);
    expect(stderr).toMatch(/limit of 4 s/);
    expect(json[0].results).toMatchObject({ n_reported: 0, discard_reasons: { call_failed: 2 } });
    expect(code).toBe(1);
  });
});

test.concurrent('a wall clock that steps by an hour is logged, and moves no figure', () =>
  withResponder(RESPONDER, async (line, responder) => {
    const stepper = join(scratch(), 'step.cjs');
    const step = 'const now = Date.now; Date.now = () => now() + (stepped ? 3600000 : 0);';
    const when = `let stepped = false; const write = process.stderr.write.bind(process.stderr);
      process.stderr.write = (text) => { stepped ||= /turn 1/.test(text); return write(text); };`;
    writeFileSync(stepper, `${when}\n${step}`);
    const out = join(scratch(), 'run');
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(stepper)}` };
    const { json } = await turnscope(['measure', addressIn(line), ...QUICK, '--turns', 4, '--out', out], env);
    expectTrue(json[0], truthsOf(responder));
    expect(readFileSync(join(out, 'calls/0001.events.jsonl'), 'utf8')).toMatch(/"step_ms":3(599|600)\d{3}/);
  }));

test.concurrent('two instances share one home, but never one run folder', () =>
  withResponder(RESPONDER, async (line, responder) => {
    const env = { TURNSCOPE_HOME: scratch() };
    const measure = (...flags) => turnscope(['measure', addressIn(line), ...QUICK, '--turns', 1, ...flags], env);
    const out = join(scratch(), 'run');
    const [one, other, ...rivals] = await Promise.all([
      measure(),
      measure(),
      measure('--out', out),
      measure('--out', out),
    ]);
    for (const { json } of [one, other]) expectTrue(json[0], truthsOf(responder));
    expect(readdirSync(join(env.TURNSCOPE_HOME, 'runs'))).toHaveLength(2);
    const [winner, loser] = rivals.sort((a, b) => a.code - b.code);
    expect(loser).toMatchObject({ code: 2, stderr: expect.stringContaining('never overwritten') });
    expect((await turnscope(['analyze', out, '--json'])).json).toEqual(winner.json);
  }));

// Root needs no user namespace, in which it would lose real-time priority.
const UNSHARE = process.getuid?.() === 0 ? '-m' : '-rm';
describeWith({ 'a mount namespace': spawnSync('unshare', [UNSHARE, 'true']).status === 0 }, 'a full disk', () => {
  test.concurrent('ends the calls with a clear error, and the finished turns are reported', () =>
    withResponder(RESPONDER, async (line, responder) => {
      const disk = scratch();
      const measure = [
        process.execPath,
        CLI,
        'measure',
        addressIn(line),
        ...QUICK,
        '--turns',
        50,
        '--out',
        `${disk}/run`,
      ];
      const script = 'mount -t tmpfs -o size=200k tmpfs "$0" && exec "$@"';
      const args = [UNSHARE, 'sh', '-c', script, disk, ...measure.map(String)];
      const { code, stdout, stderr } = await promisify(execFile)('unshare', args).catch((error) => error);
      expect(stderr).toMatch(/The disk is full/);
      expect(code).toBe(2);
      const report = JSON.parse(stdout);
      expectTrue(report, truthsOf(responder));
      expect(reported(report).length).toBeGreaterThanOrEqual(shownTurns(stderr));
    }));
});

test.concurrent('a damaged run gives what is left of it, or names the damaged file', () =>
  withResponder(RESPONDER, async (line) => {
    const whole = join(scratch(), 'run');
    const calls = ['--calls', 2, '--concurrency', 2, '--turns', 2];
    const [report] = (await turnscope(['measure', addressIn(line), ...QUICK, ...calls, '--out', whole])).json;
    const figures = (one, call) =>
      reported(one).flatMap((turn) => (turn.call === call ? [[turn.turn, turn.ingress_ms.headline]] : []));
    if (figures(report, 1).length < 2) throw hostStalled();
    const damaged = (file, damage) => {
      const copy = join(scratch(), 'run');
      cpSync(whole, copy, { recursive: true });
      damage(join(copy, file));
      return turnscope(['analyze', copy, '--json']);
    };

    const cut = await damaged('calls/0001.pcapng', (path) =>
      truncateSync(path, Math.round(statSync(path).size * 0.6) | 1),
    );
    expect(figures(cut.json[0], 1)).toEqual(figures(report, 1).slice(0, 1));
    expect(cut.json[0].results.n_attempted).toBe(4);

    const garbled = await damaged('calls/0002.events.jsonl', (path) => writeFileSync(path, '{"type"\n{}\n'));
    expect(garbled.stderr).toMatch(/0002\.events\.jsonl, line 1 is not valid JSON/);
    expect(figures(garbled.json[0], 1)).toEqual(figures(report, 1));
    expect(garbled.json[0].notes).toContainEqual(expect.stringMatching(/1 call could not be measured/));

    const headless = await damaged('run.json', (path) => truncateSync(path, 100));
    expect(headless).toMatchObject({ code: 2, stderr: expect.stringMatching(/run\.json is not valid JSON/) });
  }));

test('a damaged calibration is passed over', async () => {
  const { storedCalibrations } = await import('../calibration/store.ts');
  mkdirSync(join(process.env.TURNSCOPE_HOME, 'calibrations'));
  writeFileSync(join(process.env.TURNSCOPE_HOME, 'calibrations', '1-a.json'), '{"format":"turnscope-calibration/1"');
  expect(storedCalibrations()).toEqual([]);
});
