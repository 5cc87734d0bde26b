import { once } from 'node:events';
import { OpenAIRealtimeWS as BetaClient } from 'openai/beta/realtime/ws';
import { OpenAIRealtimeWS } from 'openai/realtime/ws';
import { expect, test } from 'vitest';
import { bytesOf } from '../engine/audio/audio.ts';
import { expectTrue, QUICK, reported, truthsOf } from './support/calls.ts';
import { turnscope, withResponder } from './support/cli.ts';
import { realtimeClient, withConnector } from './support/connector.ts';
import { speech } from './support/scene.ts';

const ENGINE = ['--listen', 'ws://127.0.0.1:0', '--answer', 'short-answer', '--json'];
const stagesOf = ({ stages }) => Object.fromEntries(stages.map(({ name, ms }) => [name, ms]));

function call(engine, caller, env = {}) {
  return withResponder(
    [...ENGINE, ...engine],
    async (line, responder) => {
      const outcome = await turnscope(['measure', JSON.parse(line).address, '--turns', 2, ...QUICK, ...caller], env);
      expect(outcome.json, outcome.stderr).toHaveLength(1);
      return { ...outcome, report: outcome.json[0], truths: truthsOf(responder) };
    },
    env,
  );
}

test.concurrent.each([
  ['GA names', {}],
  [
    'beta names, G.711 and leading silence',
    { flags: ['--protocol', 'realtime-beta', '--codec', 'pcma'], silenceMs: 300 },
  ],
  ['leading silence in a burst', { pace: ['--burst'], silenceMs: 300 }],
  ['no kernel stamps', { env: { TURNSCOPE_MEDIA_LOOP: 'portable' }, toleranceMs: 5 }],
])('with %s, the figure is the truth, and the stages sum to it', async (_, given) => {
  const { flags = [], pace = [], silenceMs = 0, env = {}, toleranceMs = 0.25 } = given;
  const { report, truths } = await call(
    ['--delay', '457,353', '--endpointing', 200, '--leading-silence', silenceMs, ...pace],
    flags,
    env,
  );
  expect(truths[0].programmed_ms).toBe(457 + silenceMs);
  expectTrue(report, truths, toleranceMs);
  expect(report.measurement.reference_point).toBe('websocket-endpoint');
  const [{ waterfalls, stages: summary }] = report.breakdowns;
  expect(summary.at(-1)).toMatchObject({
    name: 'leading_silence',
    p50_ms: expect.closeTo(silenceMs, 0),
    share_at_median: expect.any(Number),
  });
  expect(waterfalls.map(({ total_ms }) => total_ms)).toEqual(reported(report).map(({ figure }) => figure.ingress_ms));
  for (const waterfall of waterfalls) {
    const stages = stagesOf(waterfall);
    expect(Object.keys(stages)).toEqual(['endpointing', 'response_start', 'first_audio', 'leading_silence']);
    expect(Object.values(stages).reduce((sum, ms) => sum + ms)).toBeCloseTo(waterfall.total_ms, 3);
    expect(stages.endpointing).toBeGreaterThan(199.9);
  }
});

test.concurrent('a reply of only silence has no onset', async () => {
  const { report, code } = await call(['--delay', 213, '--mute'], ['--turns', 1, '--timeout', 1500]);
  expect(report.results.discard_reasons).toEqual({ onset_not_found: 1 });
  expect(code).toBe(1);
});

test.concurrent.each([
  ['GA', OpenAIRealtimeWS, 'response.output_audio.delta'],
  ['beta', BetaClient, 'response.audio.delta'],
])("the openai package's %s client gets the whole answer", async (_, Client, deltaName) => {
  await withResponder([...ENGINE, '--delay', 300, '--burst'], async (line) => {
    const { client } = realtimeClient((props, openai) => new Client(props, openai), JSON.parse(line).address);
    const [types, deltas] = [[], []];
    client
      .on('event', ({ type }) => types.push(type))
      .on(deltaName, ({ delta }) => deltas.push(Buffer.from(delta, 'base64')));
    await once(client.socket, 'open');
    const question = Buffer.concat([bytesOf(await speech('what-you-do', 24_000)), Buffer.alloc(48_000)]);
    for (let at = 0; at < question.length; at += 4800) {
      client.send({ type: 'input_audio_buffer.append', audio: question.subarray(at, at + 4800).toString('base64') });
    }
    const { response } = await client.emitted('response.done');
    client.close();
    expect(response.status).toBe('completed');
    expect(types).toEqual(expect.arrayContaining(['input_audio_buffer.speech_stopped', 'response.created']));
    const [got, answer] = [Buffer.concat(deltas), bytesOf(await speech('short-answer', 24_000))];
    expect(got).toHaveLength(answer.length);
    // Its last 100 ms fade out.
    expect(got.subarray(0, -4800).equals(answer.subarray(0, -4800))).toBe(true);
  });
});

test.concurrent("a connector's delays are told apart, and so is audio that it cuts short", async () => {
  const faults = { uplinkMs: 83, downlinkMs: 141, keepDeltas: 5 };
  const { json, lateMs } = await withConnector(faults, (url, engineUrl) =>
    turnscope(['measure', url, '--protocol', 'twilio', '--mock-engine', engineUrl, '--turns', 2, ...QUICK]),
  );
  const [{ evidence, waterfalls }] = json[0].breakdowns;
  expect(evidence).toBe('mock-engine');
  for (const { audio_changes } of waterfalls)
    expect(audio_changes).toEqual([{ direction: 'downlink', change: 'cut-short', by_ms: expect.any(Number) }]);
  // A busy host can only make a stage longer, and the connector knows by how much it was late.
  const least = (name) => Math.min(...waterfalls.map((each) => stagesOf(each)[name]));
  expect(least('engine')).toBeGreaterThan(1500 - 0.25);
  for (const direction of ['uplink', 'downlink']) {
    const errorMs = least(direction) - faults[`${direction}Ms`];
    expect(errorMs).toBeGreaterThan(-0.25);
    expect(errorMs).toBeLessThan(1 + lateMs[direction]);
  }
});
