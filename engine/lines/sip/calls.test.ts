import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { describe, test } from 'vitest';
import { scratch } from '../../../test/support/cli.ts';
import { describeWith } from '../../../test/support/needs.ts';
import { makeCertificate } from '../../../test/support/peers/certificate.ts';
import {
  ALL_CODECS,
  accept,
  connected,
  dial,
  dialerTo,
  expectAudio,
  listenerAt,
  never,
  party,
  SLOW,
} from '../../../test/support/sip-calls.ts';
import { formatSipMessage, header, labelOf, sdpIn } from '../../sip/message.ts';
import { readSdp } from '../../sip/sdp.ts';
import { readSipUri } from '../../sip/uri.ts';

const hasIpv6 = await once(createSocket('udp6').unref().bind(0, '::1'), 'listening').then(
  () => true,
  () => false,
);

describe.concurrent('a call', () => {
  test.for(ALL_CODECS.flatMap((codec) => [false, true].map((srtp) => ({ codec, srtp }))))(
    'carries $codec both ways, with SRTP $srtp',
    async ({ codec, srtp }, t) => {
      const [caller, agent] = await connected(t, { caller: { codecs: [codec], srtp } });
      await expectAudio(t, caller, agent);
      await caller.line.hangUp();
      t.expect([...new Set(caller.ladder())]).toEqual(['INVITE', '100 Trying', '200 OK', 'ACK', 'BYE']);
      t.expect(agent.endings).toEqual([{ by: 'agent', reason: 'The far end hung up.' }]);
      t.expect(caller.endings).toEqual([]);
      const media = caller.packets.filter(({ direction, payload }) => direction === 'sent' && payload[0] >> 6 === 2);
      t.expect(media.at(-1).payload.subarray(-8).toString('hex')).toBe(
        `81cb0001${media[0].payload.toString('hex', 8, 12)}`,
      );
      const { keys } = caller.line.negotiation.media;
      t.expect(keys !== undefined).toBe(srtp);
      for (const { key } of Object.values(keys ?? {}))
        t.expect(caller.packets.some(({ payload }) => payload.includes(key))).toBe(false);
    },
  );

  test.for(['sip:127.0.0.1:0;transport=tcp', ...(hasIpv6 ? ['sip:[::1]:0', 'sip:[::1]:0;transport=tcp'] : [])])(
    'to %s can be ended by the far end',
    async (listen, t) => {
      const [caller, agent] = await connected(t, { listen });
      await expectAudio(t, caller, agent);
      await agent.line.hangUp();
      t.expect(caller.endings).toMatchObject([{ by: 'agent' }]);
    },
  );

  const steps = ['INVITE', '100 INVITE', '200 INVITE', 'ACK', 'BYE', '200 BYE'];
  test.for(steps)('survives the loss of its %s', async (step, t) => {
    let lost = false;
    const ignores = (message) => {
      const hit = !lost && `${message.status ?? ''} ${message.method}`.trim() === step;
      lost ||= hit;
      return hit;
    };
    // The listener has no hooks before it has the INVITE, so messages are lost as they leave.
    const outgoing = (message) => (ignores(message) ? undefined : formatSipMessage(message));
    const [caller, agent] = await connected(t, { calling: { outgoing, ignores }, answering: { ringMs: 1 } });
    await expectAudio(t, caller, agent);
    await caller.line.hangUp();
    t.expect([lost, caller.messages().at(-1)]).toMatchObject([true, { status: 200, method: 'BYE' }]);
    t.expect(agent.endings).toMatchObject([{ by: 'agent' }]);
  });

  test('is cancelled when it is stopped while ringing', async (t) => {
    const listener = await listenerAt(t);
    const [caller, stop] = [party(), new AbortController()];
    const answering = t.expect(accept(t, listener, { ringMs: 20_000 })).rejects.toThrow('gave up');
    const dialling = dialerTo(t, listener.address).dial(caller.context, stop.signal);
    await t.expect.poll(caller.ladder, SLOW).toContain('180 Ringing');
    stop.abort(new Error('stopped'));
    await t.expect(dialling).rejects.toThrow('stopped');
    t.expect(caller.ladder().slice(-4)).toEqual(['CANCEL', '200 OK', '487 Request Terminated', 'ACK']);
    await answering;
  });

  test('can leave the offer to the far end', async (t) => {
    const [caller, agent] = await connected(t, { calling: { lateOffer: true }, agent: { codecs: ['g722', 'pcma'] } });
    await expectAudio(t, caller, agent);
    t.expect(caller.messages().filter(sdpIn).map(labelOf)).toEqual(['200 OK', 'ACK']);
    t.expect(caller.line.negotiation.media.formats[0].codec).toBe('pcma');
  });

  test('follows hold, and changes of codec and packet length, from the far end', async (t) => {
    const [caller, agent] = await connected(t, { caller: { codecs: ALL_CODECS, srtp: true } });
    t.expect(readSdp(sdpIn(await agent.line.reinvite({ direction: 'sendonly' }))).direction).toBe('recvonly');
    await t.expect.poll(() => caller.line.negotiation.media.sending, SLOW).toBe(false);
    await agent.line.reinvite({ codecs: ['g722'], ptimeMs: 30 });
    await t.expect.poll(() => caller.line.sampleRateHz, SLOW).toBe(16_000);
    await expectAudio(t, caller, agent);
    t.expect(agent.sounds.at(-1).samples).toHaveLength(480);
    await caller.line.reinvite('no-sdp');
    await expectAudio(t, caller, agent);
  });

  test('presses keys as RTP events, or by INFO where those are not taken', async (t) => {
    const keys = [];
    const onRequest = ({ message }) => void (message.method === 'INFO' && keys.push(message.body));
    const [[caller, agent], [plain]] = await Promise.all([
      connected(t),
      connected(t, {
        answering: { onRequest, describe: (audio) => ({ ...audio, formats: audio.formats.slice(0, 1) }) },
      }),
    ]);
    await plain.line.press('5', never);
    agent.line.session.receiver.onKey = (key) => keys.push(key);
    await caller.line.press('11#', never);
    await t.expect.poll(() => keys, SLOW).toEqual(['Signal=5\r\nDuration=160\r\n', '1', '1', '#']);
  });

  test('raises a session timer after a 422, and keeps it up', async (t) => {
    const listener = await listenerAt(t);
    const strict = { sessionTimer: { minimumS: 4 } };
    const [caller] = await Promise.all([
      dial(t, dialerTo(t, listener.address), { sessionTimer: { expiresS: 1 } }),
      accept(t, listener, strict).catch(() => accept(t, listener, strict)),
    ]);
    const refreshes = () => caller.ladder().filter((label) => label === 'UPDATE').length;
    await t.expect.poll(refreshes, SLOW).toBeGreaterThan(1);
    t.expect(caller.ladder()).toContain('422 Session Interval Too Small');
  });

  test('refreshes again after a 491, by UPDATE or by re-INVITE', async (t) => {
    const noUpdate = (message) => formatSipMessage(message).replace(' UPDATE,', '');
    const refreshed = async (method, outgoing) => {
      let seen = 0;
      const onRequest = ({ message, respond }) => message.method === method && seen++ === 0 && !respond(491);
      const [caller] = await connected(t, {
        calling: { sessionTimer: { expiresS: 1 } },
        answering: { sessionTimer: { minimumS: 1, passive: true }, onRequest, outgoing },
      });
      const since = () => caller.ladder().slice(caller.ladder().indexOf('491 Request Pending'));
      await t.expect.poll(since, SLOW).toEqual(t.expect.arrayContaining([method, '491 Request Pending', '200 OK']));
      t.expect(caller.endings).toEqual([]);
    };
    await Promise.all([refreshed('UPDATE'), refreshed('INVITE', noUpdate)]);
  });

  test.for([
    ['an UPDATE', (_, agent) => agent.line.call.request('UPDATE')],
    ['the 200 to a re-INVITE', (caller) => caller.line.reinvite()],
  ])('sends later requests to the Contact in %s', async ([, refresh], t) => {
    const [caller, agent] = await connected(t);
    agent.line.call.leg.wire.user = 'moved';
    await refresh(caller, agent);
    await caller.line.hangUp();
    t.expect(caller.messages().find(({ method }) => method === 'BYE').uri).toMatch(/^sip:moved@/);
  });

  test('is hung up when its refresher falls silent', async (t) => {
    const [caller, agent] = await connected(t, {
      calling: { sessionTimer: { expiresS: 1, passive: true } },
      answering: { sessionTimer: { minimumS: 1 } },
    });
    await t.expect.poll(() => caller.endings, SLOW).toMatchObject([{ by: 'agent' }]);
    t.expect(agent.endings[0].reason).toContain('did not refresh');
  });

  test('carries a caller id and headers, and records none from the environment', async (t) => {
    process.env.TURNSCOPE_TEST_PHRASE = 'open sesame';
    const headers = ['X-Agent: 7', `X-Phrase: \${TURNSCOPE_TEST_PHRASE}`];
    const [caller, agent] = await connected(t, { caller: { callerId: '+1 (555) 010-0199', headers } });
    const [[sent], [received]] = [caller.messages(), agent.messages()];
    t.expect(['From', 'X-Agent', 'X-Phrase'].map((name) => header(received, name).split(';')[0])).toEqual([
      '<sip:+15550100199@127.0.0.1>',
      '7',
      'open sesame',
    ]);
    t.expect(header(sent, 'X-Phrase')).toBe('***********');
  });

  test('reaches a phone that has registered', async (t) => {
    process.env.TURNSCOPE_TEST_PASSWORD = 'bench';
    const account = { user: 'phone', passwordVariable: 'TURNSCOPE_TEST_PASSWORD' };
    const bench = await listenerAt(t, undefined, account);
    const phones = await bench.actAsRegistrar();
    await t.expect(listenerAt(t, bench.address, { user: 'phone', register: true })).rejects.toThrow('wants a password');
    const phone = await listenerAt(t, bench.address, { ...account, register: true });
    await expectAudio(t, ...(await Promise.all([dial(t, phones), accept(t, phone)])));
  });
});

describeWith(['openssl'], 'a trunk that asks for a certificate', () => {
  test.concurrent.for(['TLSv1.2', 'TLSv1.3'])('takes a call with one over %s, and else says so', async (version, t) => {
    const [own, other] = [makeCertificate(scratch()), makeCertificate(scratch())];
    const pem = readFileSync(own.certificateFile);
    const listener = await listenerAt(t, 'sip:127.0.0.1:0;transport=tcp');
    const demands = { cert: pem, key: pem, ca: pem, requestCert: true, maxVersion: version };
    const trunk = createTlsServer(demands, (socket) => {
      const inner = connect(readSipUri(listener.address).port, '127.0.0.1');
      for (const end of [socket, inner]) end.on('error', () => {});
      socket.pipe(inner).pipe(socket);
    }).listen(0, '127.0.0.1');
    t.onTestFinished(() => trunk.close());
    await once(trunk, 'listening');
    const call = (certificateFile) =>
      dial(t, dialerTo(t, `sips:agent@127.0.0.1:${trunk.address().port}`, { caFile: own.caFile, certificateFile }));
    for (const wrong of [undefined, other.certificateFile])
      await t.expect(call(wrong)).rejects.toThrow('--certificate');
    await expectAudio(t, ...(await Promise.all([call(own.certificateFile), accept(t, listener)])));
  });
});

describe.concurrent('a call that fails says why', () => {
  test.for(['', ';transport=tcp'])('nothing listening%s', async (suffix, t) => {
    const listener = await listenerAt(t);
    await listener.close();
    await t
      .expect(dial(t, dialerTo(t, listener.address + suffix)))
      .rejects.toThrow('Nothing is listening at 127.0.0.1');
  });

  test('no common codec', async (t) => {
    const listener = await listenerAt(t, undefined, { codecs: ['opus'] });
    await Promise.all([
      t.expect(accept(t, listener)).rejects.toThrow('no common codec: the far end has PCMU, PCMA'),
      t.expect(dial(t, dialerTo(t, listener.address))).rejects.toThrow(/488 .*--codec/),
    ]);
  });

  test('a refusal that repeats a secret, which is not repeated', async (t) => {
    process.env.TURNSCOPE_TEST_TICKET = 'let-me-in-42';
    const listener = await listenerAt(t);
    const caller = party();
    const outgoing = (message) => formatSipMessage({ ...message, reason: 'Bad ticket let-me-in-42' });
    const dialer = dialerTo(t, listener.address, { headers: [`X-Ticket: a \${TURNSCOPE_TEST_TICKET}`] });
    await Promise.all([
      accept(t, listener, { outgoing, refusal: () => 403 }).catch(() => {}),
      t.expect(dial(t, dialer, {}, caller)).rejects.toThrow('403 Bad ticket ************.'),
    ]);
    t.expect(caller.packets.filter(({ payload }) => payload.includes('let-me-in'))).toEqual([]);
  });

  test('no answer', async (t) => {
    const listener = await listenerAt(t);
    await t.expect(dial(t, dialerTo(t, listener.address, { ringTimeoutS: 0.3 }))).rejects.toThrow('no answer');
  });

  test('an answer without encryption, which is hung up', async (t) => {
    const listener = await listenerAt(t);
    const agent = party();
    const outgoing = (message) => formatSipMessage({ ...message, body: message.body.replace(/a=crypto.*\r\n/, '') });
    await Promise.all([
      accept(t, listener, { outgoing }, agent).catch(() => {}),
      t.expect(dial(t, dialerTo(t, listener.address, { srtp: true }))).rejects.toThrow('no SRTP key'),
    ]);
    t.expect(agent.ladder()).toContain('BYE');
  });

  test('a dropped connection', async (t) => {
    const server = createServer((socket) => socket.once('data', () => socket.destroy())).listen(0, '127.0.0.1');
    t.onTestFinished(() => server.close());
    await once(server, 'listening');
    const target = `sip:agent@127.0.0.1:${server.address().port};transport=tcp`;
    await t.expect(dial(t, dialerTo(t, target))).rejects.toThrow('over TCP was dropped');
  });
});
