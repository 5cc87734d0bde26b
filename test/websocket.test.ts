import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bytesOf, joinSamples } from '../engine/audio/audio.ts';
import { encode } from '../engine/lines/websocket/wire-audio.ts';
import { hostNow } from '../native/clock.ts';
import { QUICK, reported } from './support/calls.ts';
import { scratch, turnscope } from './support/cli.ts';
import { describeWith } from './support/needs.ts';
import { makeCertificate } from './support/peers/certificate.ts';
import { burst } from './support/scene.ts';
import { withServer } from './support/websocket-server.ts';

const ONE_TURN = ['--turns', 1, ...QUICK];
const MU_LAW = { codec: 'PCMU', sampleRateHz: 8000 };

/** Gives a function to call for each frame. It calls `reply` once, 15 quiet frames after the caller's last loud one. */
function afterQuestion(reply) {
  let quiet = Number.NEGATIVE_INFINITY;
  return (isLoud) => {
    quiet = isLoud ? 0 : quiet + 1;
    if (quiet === 15) reply();
  };
}

const captureIn = (folder) =>
  readFileSync(join(folder, 'calls/0001.ws.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);

test.concurrent('Twilio: speaks as the carrier, drops what is cleared, and answers marks once they have played', async () => {
  const heard = [];
  const agent = (socket) => {
    const say = (body) => socket.send(JSON.stringify(body));
    const play = (samples) => say({ event: 'media', media: { payload: encode(MU_LAW, samples).toString('base64') } });
    const listen = afterQuestion(() => {
      play(joinSamples([new Int16Array(4000), burst(3000, 1)]));
      say({ event: 'mark', mark: { name: 'dropped' } });
      say({ event: 'clear' });
      play(joinSamples([new Int16Array(8000), burst(400, 2)]));
      say({ event: 'mark', mark: { name: 'played' } });
    });
    socket.on('message', (data) => {
      const message = JSON.parse(data);
      heard.push(message);
      if (message.media) listen(Buffer.from(message.media.payload, 'base64').some((byte) => byte !== 0xff));
    });
  };
  const out = join(scratch(), 'run');
  const flags = ['--protocol', 'twilio', '--parameter', 'room=a=b', '--out', out];
  const { json } = await withServer(agent, (url) => turnscope(['measure', url, ...flags, ...ONE_TURN]));

  expect([heard[0].event, heard[1].start.customParameters, heard.at(-1).event]).toEqual([
    'connected',
    { room: 'a=b' },
    'stop',
  ]);
  expect(heard[3].media).toMatchObject({ track: 'inbound', chunk: '2', timestamp: '20' });
  const capture = captureIn(out);
  const arrivedNs = capture.findLast(({ from, text }) => from === 'agent' && text.includes('payload')).at_ns;
  const markedMs = (name) =>
    (capture.find(({ from, text }) => from === 'caller' && text.includes(name)).at_ns - arrivedNs) / 1e6;
  expect((reported(json[0])[0].t1_ns - arrivedNs) / 1e6).toBeCloseTo(1000, 0);
  expect(markedMs('played')).toBeGreaterThan(1399);
  expect(markedMs('dropped')).toBeLessThan(markedMs('played'));
});

describeWith(['openssl'], 'over TLS', () => {
  test.concurrent('raw PCM is timed to the sample, and no token is stored or shown', async () => {
    const { caFile, certificateFile } = makeCertificate(scratch());
    const [token, key, out] = ['token-0123456789', 'key-9876543210', join(scratch(), 'run')];
    let [authorization, sentNs] = [];
    const agent = (socket, { headers }) => {
      authorization = headers.authorization;
      socket.send(JSON.stringify({ type: 'hello', note: `welcome, ${token} and ${key}` }));
      const reply = Buffer.from(bytesOf(joinSamples([new Int16Array(200), burst(400, 1, -20, 16_000)])));
      const listen = afterQuestion(() => {
        sentNs = hostNow();
        // The first message ends in the middle of a sample.
        socket.send(reply.subarray(0, 1001));
        socket.send(reply.subarray(1001));
      });
      socket.on('message', (data) => listen(data.some(Boolean)));
    };
    const measure = (url, env) =>
      turnscope(
        ['measure', `${url}/a?key=${key}`, '--protocol', 'pcm', ...ONE_TURN, ...(env ? ['--out', out] : [])],
        env,
      );
    const [untrusted, { json, stdout, stderr }] = await withServer(
      agent,
      (url) => Promise.all([measure(url), measure(url, { TURNSCOPE_WS_TOKEN: token, NODE_EXTRA_CA_CERTS: caFile })]),
      certificateFile,
    );

    expect(untrusted.json[0].calls[0].failure).toMatch(/NODE_EXTRA_CA_CERTS/);
    expect(authorization).toBe(`Bearer ${token}`);
    const arrivedNs = captureIn(out).find(({ from, base64 }) => from === 'agent' && base64).at_ns;
    expect((reported(json[0])[0].t1_ns - arrivedNs) / 1e6).toBeCloseTo(12.5, 2);
    expect(arrivedNs + JSON.parse(readFileSync(join(out, 'run.json'))).started_host_ns).toBeGreaterThan(sentNs);
    const files = readdirSync(out, { recursive: true }).filter((name) => /\.jsonl?$/.test(name));
    const written = [stdout, stderr, ...files.map((name) => readFileSync(join(out, name), 'utf8'))].join();
    expect(written).not.toMatch(new RegExp(`${token}|${key}`));
    expect(written).toContain('welcome, REDACTED and REDACTED');
  });
});

const session = (type, format) => JSON.stringify({ type, session: { input_audio_format: format } });

test.concurrent.each([
  [
    'refuses the session',
    (socket) => socket.send('{"type":"error","error":{"message":"No such model"}}'),
    /No such model/,
  ],
  ['hangs up', (socket) => socket.close(1011, 'overloaded'), /1011, overloaded/],
  [
    'keeps another format',
    (socket) => {
      socket.send(session('session.created', 'g711_ulaw'));
      socket.send(session('session.updated', 'g711_ulaw'));
    },
    /keeps its input audio in PCMU.*--codec/,
  ],
])('a server that %s fails the call, with the cause', async (_, agent, cause) => {
  const { json, code } = await withServer(agent, (url) => turnscope(['measure', url, ...ONE_TURN]));
  expect([code, json[0].results.discard_reasons]).toEqual([1, { call_failed: 1 }]);
  expect(json[0].calls[0].failure).toMatch(cause);
});

test.concurrent('options that a WebSocket cannot honour are refused before any call', async () => {
  const refused = [
    [['--codec', 'opus'], /does not carry opus/],
    [['--profile', 'jitter'], /Leave --profile out/],
    [['--protocol', 'twilio', '--pcm-rate', 16_000], /only pcmu at 8000/],
  ];
  await withServer(
    () => expect.unreachable(),
    async (url) => {
      for (const [flags, words] of refused) {
        expect(await turnscope(['measure', url, ...flags])).toMatchObject({
          code: 2,
          stderr: expect.stringMatching(words),
        });
      }
    },
  );
});
