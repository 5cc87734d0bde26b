// Calls to a peer whose every message the test writes, for what no server at hand does.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { describe, test } from 'vitest';
import { accept, dial, dialerTo, listenerAt, SLOW } from '../../../test/support/sip-calls.ts';
import { formatSipMessage, header, headerLines, parseSipMessage, sdpIn } from '../../sip/message.ts';
import { readSdp } from '../../sip/sdp.ts';

const SDP = 'v=0\r\no=- 1 1 IN IP4 127.0.0.1\r\ns=-\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=audio PORT RTP/AVP 0\r\n';

async function udpSocket(t) {
  const socket = createSocket('udp4');
  t.onTestFinished(() => socket.close());
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return Object.assign(socket, { port: socket.address().port });
}

/** `script` gets each request but ACK, and a way to respond. It gives true if it has dealt with it, or else 200 goes. */
async function peer(t, script = () => false) {
  const [socket, media] = await Promise.all([udpSocket(t), udpSocket(t)]);
  const [messages, sdp] = [[], SDP.replace('PORT', media.port)];
  let from = {};
  const send = (message, lines, body) => {
    const headers = Object.entries({ ...lines, ...(body && { 'Content-Type': 'application/sdp' }) });
    const text = formatSipMessage({ ...message, body, headers: headers.map(([name, value]) => ({ name, value })) });
    socket.send(text, from.port, from.address);
  };
  socket.on('message', (bytes, remote) => {
    const message = parseSipMessage(String(bytes));
    if (!message) return;
    from = remote;
    messages.push(message);
    if (message.kind === 'response' || message.method === 'ACK') return;
    const copied = Object.fromEntries(['Via', 'From', 'Call-ID', 'CSeq'].map((name) => [name, header(message, name)]));
    const To = header(message, 'To').replace(/(;tag=.*)?$/, ';tag=peer');
    const respond = (status, lines = {}, body = '') => {
      send({ kind: 'response', status, reason: 'As scripted' }, { ...copied, To, ...lines }, body);
      return true;
    };
    if (!script(message, respond, sdp)) respond(200, {}, message.method === 'INVITE' ? sdp : '');
  });
  const sent = (wanted) => messages.filter(({ kind, method }) => kind === 'request' && method === wanted);
  /** Sends a request inside the dialog, and gives its final response. */
  async function ask(method, cseq, lines = {}, body = '') {
    const [ack] = sent('ACK');
    const Via = `SIP/2.0/UDP 127.0.0.1:${socket.port};branch=z9hG4bK${cseq}`;
    const own = { Via, From: header(ack, 'To'), To: header(ack, 'From'), 'Call-ID': ack.callId };
    send({ kind: 'request', method, uri: 'sip:127.0.0.1' }, { ...own, CSeq: `${cseq} ${method}`, ...lines }, body);
    const response = () => messages.find((one) => one.status >= 200 && one.cseq === cseq);
    await t.expect.poll(response, SLOW).toBeDefined();
    return response();
  }
  return { uri: `sip:agent@127.0.0.1:${socket.port}`, port: socket.port, sdp, sent, ask };
}

describe.concurrent('a call', () => {
  test('follows a redirection, but not in a circle, nor off this machine', async (t) => {
    const agent = await peer(t);
    const moved = (to) => peer(t, (message, respond) => respond(302, { Contact: `<${to ?? message.uri}>` }));
    await dial(t, dialerTo(t, (await moved(agent.uri)).uri));
    t.expect(agent.sent('INVITE')[0].uri).toBe(agent.uri);
    await t.expect(dial(t, dialerTo(t, (await moved()).uri))).rejects.toThrow('more than 5 times');
    const directory = { services: async () => [], addresses: async () => [] };
    const outside = dialerTo(t, (await moved('sip:a@elsewhere.test')).uri, { directory });
    await t.expect(dial(t, outside)).rejects.toThrow('outside this machine');
  });

  test('tries the servers of an SRV record by priority, until one serves', async (t) => {
    const [down, up, spare] = await Promise.all([peer(t, (_, respond) => respond(503)), peer(t), peer(t)]);
    const records = [spare, up, down].map(({ port }, place) => ({
      name: 'a.test',
      port,
      priority: 9 - place,
      weight: 0,
    }));
    const directory = {
      services: async (name) => (name === '_sip._udp.trunk.test' ? records : []),
      addresses: async () => ['127.0.0.1'],
    };
    await dial(t, dialerTo(t, 'sip:+1555;npdi=yes@trunk.test', { directory }));
    const asked = [down, up, spare].map(({ sent }) => sent('INVITE')[0]?.uri);
    t.expect(asked).toEqual(['sip:+1555;npdi=yes@trunk.test', 'sip:+1555;npdi=yes@trunk.test', undefined]);
  });

  test('acknowledges a reliable answer, and keeps to the recorded route', async (t) => {
    let answer = () => false;
    const agent = await peer(t, ({ method }, respond, sdp) => {
      const dialog = { 'Record-Route': `<sip:far.test;lr>, <${agent.uri};lr>`, Contact: '<sip:x@behind.test>' };
      if (method === 'PRACK') return respond(200) && answer();
      if (method !== 'INVITE') return false;
      answer = () => respond(200, dialog);
      return respond(183, { ...dialog, Require: '100rel', RSeq: '7' }, sdp);
    });
    await (await dial(t, dialerTo(t, agent.uri))).line.hangUp();
    t.expect(header(agent.sent('PRACK')[0], 'RAck')).toBe('7 1 INVITE');
    const [bye] = agent.sent('BYE');
    t.expect([bye.uri, ...headerLines(bye, 'Route')]).toEqual([
      'sip:x@behind.test',
      `<${agent.uri};lr>`,
      '<sip:far.test;lr>',
    ]);
  });

  test("answers a proxy's challenge, and then the server's", async (t) => {
    process.env.TURNSCOPE_TEST_TWICE = 'secret';
    const agent = await peer(t, (message, respond) => {
      const challenge = (realm) => `Digest realm="${realm}", nonce="n", qop="auth"`;
      if (message.method !== 'INVITE') return false;
      if (!header(message, 'Proxy-Authorization')) return respond(407, { 'Proxy-Authenticate': challenge('edge') });
      return !header(message, 'Authorization') && respond(401, { 'WWW-Authenticate': challenge('core') });
    });
    await dial(t, dialerTo(t, agent.uri, { user: 'me', passwordVariable: 'TURNSCOPE_TEST_TWICE' }));
    t.expect(header(agent.sent('INVITE').at(-1), 'Proxy-Authorization')).toContain('nc=00000002');
  });

  test('takes an UPDATE, refuses what it cannot do, and goes on', async (t) => {
    const agent = await peer(t);
    const caller = await dial(t, dialerTo(t, agent.uri));
    await t.expect.poll(() => agent.sent('ACK').length, SLOW).toBeGreaterThan(0);
    const update = await agent.ask('UPDATE', 1, {}, agent.sdp.replace('AVP 0', 'AVP 8'));
    t.expect(readSdp(sdpIn(update)).formats).toMatchObject([{ encoding: 'PCMA' }]);
    const refused = [
      await agent.ask('UPDATE', 2, {}, agent.sdp.replace('AVP 0', 'AVP 18')),
      await agent.ask('UPDATE', 3, { Require: 'precondition' }),
      await agent.ask('REFER', 4, { 'Refer-To': '<sip:other@elsewhere.test>' }),
      await agent.ask('NOTIFY', 5, { Event: 'talk;id=1' }),
    ];
    t.expect([refused.map(({ status }) => status), caller.endings]).toEqual([[488, 420, 603, 200], []]);
  });

  test('gives the address and ports that STUN tells, from its range', async (t) => {
    const [stun, agent] = await Promise.all([udpSocket(t), peer(t)]);
    stun.on('message', (request, { address, port }) => {
      const mapped = Buffer.from('002000080001 0000 00000000'.replaceAll(' ', ''), 'hex');
      mapped.writeUInt16BE((port + 1000) ^ 0x2112, 6);
      mapped.writeInt32BE(0xc0000207 ^ 0x2112a442, 8);
      stun.send([Buffer.from('0101000c', 'hex'), request.subarray(4), mapped], port, address);
    });
    await dial(
      t,
      dialerTo(t, agent.uri, { stun: `127.0.0.1:${stun.port}`, rtpPorts: { first: 16_100, last: 16_199 } }),
    );
    const [invite] = agent.sent('INVITE');
    const { address, port } = readSdp(sdpIn(invite));
    t.expect([address, Math.floor(port / 100)]).toEqual(['192.0.2.7', 171]);
    t.expect(header(invite, 'Contact')).toContain('@192.0.2.7:');
  });

  test('for another name is not taken', async (t) => {
    const listener = await listenerAt(t, 'sip:bench@127.0.0.1:0');
    const taken = accept(t, listener);
    await t.expect(dial(t, dialerTo(t, listener.address.replace('bench', '100')))).rejects.toThrow('404');
    await Promise.all([taken, dial(t, dialerTo(t, listener.address))]);
  });
});
