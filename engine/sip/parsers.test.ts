// Whatever a peer sends is read or dropped, and never thrown at.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { toCore } from './core.ts';
import { digestFields, digestResponse } from './digest.ts';
import { MAX_MESSAGE_BYTES, SipFramer } from './framer.ts';
import { formatSipMessage, header, headerList, parseSipMessage, sdpIn } from './message.ts';
import { MAX_SDP_LINES, readSdp, writeSdp } from './sdp.ts';
import { blankSecrets } from './secrets.ts';
import { SipStack } from './stack.ts';
import { readSipUri } from './uri.ts';

const KEY = 'WVNfX19zZW1jdGwgKCkgewkyMjA7fQp9CnVubGVz';
const SDP = [
  ...['v=0', 'o=- 1 1 IN IP4 192.0.2.1', 's=-', 'c=IN IP4 192.0.2.1', 't=0 0', 'm=video 9 RTP/AVP 31'],
  ...['m=audio 4000 RTP/SAVP 0 111 101', 'a=rtpmap:111 opus/48000/2', 'a=rtpmap:101 telephone-event/8000'],
  ...['a=fmtp:101 0-15', `a=crypto:1 AES_CM_128_HMAC_SHA1_80 inline:${KEY}|2^31`, 'a=ptime:30', 'a=rtcp:4003', ''],
].join('\r\n');
const INVITE = [
  'INVITE sip:agent@192.0.2.2 SIP/2.0',
  'v: SIP/2.0/UDP 192.0.2.1;branch=z9hG4bK1;rport, SIP/2.0/TCP [2001:db8::1]:5070;branch=z9hG4bK0',
  'Record-Route: <sip:192.0.2.1;lr>, <sip:edge.example.com;lr;transport=tls>',
  'f: "Zoë, <at> \\"home\\"" <tel:+15550100;npdi>\r\n ;tag=a',
  't: sip:agent@192.0.2.2',
  'i: one',
  'CSeq: 1 INVITE',
  'm: <sip:+1555;npdi=yes@192.0.2.1:5060>;expires=60',
  'c: application/sdp',
  `l: ${SDP.length}`,
  '',
  SDP,
].join('\r\n');

const PIECES = [
  '\r\n',
  '\n',
  ' ',
  ':',
  ';',
  ',',
  '"',
  '<',
  '>',
  '%',
  '\\',
  '=',
  '@',
  '/',
  '\0',
  'é',
  '-1',
  '9'.repeat(12),
];

/** The text with up to six places cut out, or written over. */
function spoilt(text) {
  const edit = fc.tuple(fc.nat(text.length), fc.nat(12), fc.constantFrom('', ...PIECES));
  const apply = (rest, [at, cut, piece]) => rest.slice(0, at) + piece + rest.slice(at + cut);
  return fc.array(edit, { maxLength: 6 }).map((edits) => edits.reduce(apply, text));
}

describe('a message', () => {
  test('is read with compact names, folded lines, lists and quotes', () => {
    const message = parseSipMessage(INVITE);
    expect(headerList(message, 'Via')).toHaveLength(2);
    const core = toCore(message, 'branch', 'sip:stand-in');
    expect([core.fromTag, core.from.uri, core.parseHeader('contact').uri].map(String)).toEqual([
      'a',
      'tel:+15550100;npdi',
      'sip:+1555;npdi=yes@192.0.2.1:5060',
    ]);
    expect(core.getHeaders('record-route')).toEqual(['<sip:192.0.2.1;lr>', '<sip:edge.example.com;lr;transport=tls>']);
  });

  test('gives the SDP among several parts', () => {
    const body = `--x\r\nContent-Type: application/isup\r\n\r\n?\r\n--x\r\nContent-Type: application/sdp\r\n\r\n${SDP}--x--`;
    expect(sdpIn({ headers: [{ name: 'Content-Type', value: 'multipart/mixed; boundary="x"' }], body })).toBe(SDP);
  });

  test('that is spoilt reads the same once it is written out, and keeps its length when blanked', async () => {
    const check = (text) => {
      expect(Buffer.byteLength(blankSecrets(text))).toBe(Buffer.byteLength(text));
      const message = parseSipMessage(text);
      if (!message) return;
      const again = parseSipMessage(formatSipMessage(message));
      expect([again.callId, again.body, header(again, 'To')]).toEqual([
        message.callId,
        message.body,
        header(message, 'To'),
      ]);
    };
    await fc.assert(fc.property(spoilt(INVITE), check), { numRuns: 1000 });
  });

  test('that is spoilt is refused in good SIP or dropped, and harms nothing', async () => {
    const stack = new SipStack();
    const [sent, failures] = [[], []];
    const place = { address: '192.0.2.1', port: 5060 };
    const flow = { transport: 'tcp', local: place, remote: place, send: (text) => sent.push(text) };
    const check = (text) => {
      const message = parseSipMessage(text);
      if (!message) return;
      const leg = stack.openLeg(flow, message.callId);
      leg.onFailure = (error) => failures.push(error.message);
      leg.core.delegate = { onInvite: (server) => server.reject({ statusCode: 486 }) };
      leg.receive(message, text, flow);
      leg.dispose();
      expect(failures).toEqual([]);
    };
    await fc.assert(fc.property(spoilt(INVITE), check), { numRuns: 500 });
    expect(sent.length).toBeGreaterThan(100);
    expect(sent.filter((text) => parseSipMessage(text)?.kind !== 'response')).toEqual([]);
  });

  test('of the greatest length is read, whatever it repeats', () => {
    for (const piece of [...PIECES, 'a="', 'sip:a:', '\r\n ', 'a=rtpmap:0 a/1\r\n']) {
      const filler = piece.repeat(MAX_MESSAGE_BYTES / piece.length);
      const message = parseSipMessage(INVITE.replace('\r\nm: ', `\r\nm: ${filler}`));
      expect(toCore(message, 'branch', 'sip:stand-in').callId).toBe('one');
      expect(blankSecrets(filler)).toHaveLength(filler.length);
      expect([readSipUri(`sip:${filler} `), digestFields(`Digest ${filler}`).nonce]).toEqual([undefined, undefined]);
    }
  });
});

test.for([
  'Authorization: Bearer\r\n hunter2\r\n\thunter2',
  'X-Auth: hunter2',
  'X-Access-Key: hunter2',
  'X-Api_Key: hunter2',
  'X-Pin: hunter2',
  'Proxy-Authorization: Digest username="me", response="hunter2"',
  'Authorization: Digest username="me",\r\n response = hunter2',
  'INVITE sip:agent@example.com;jwt=hunter2 SIP/2.0',
  'To: <sip:agent@example.com?X-Auth=hunter2>',
  'Call-Info: <https://me:hunter2@example.com/call?sig=hunter2>',
  'Warning: 399 example.com "Bearer hunter2 has expired"',
  'command:curl -H "Authorization: Bearer hunter2" example.com',
])('the secret in %j is blanked', (line) => {
  expect(blankSecrets(`${line}\r\nCSeq: 1 INVITE`)).toMatch(/^(?!.*hunter2).*\r\nCSeq: 1 INVITE$/s);
});

test.for([
  'WWW-Authenticate: Digest realm="lab", nonce="0123456789abcdef0123"',
  'X-Author: me',
  'X-Keypad-Mapping: on',
  'Contact: <sip:agent@127.0.0.1:5060;transport=tcp>, <sip:other@[::1]:5060>',
  'Reason: Q.850;cause=58;text="Bearer capability not presently available"',
])('%j is kept', (line) => {
  expect(blankSecrets(line)).toBe(line);
});

describe('a stream', () => {
  test('gives the same messages wherever it is cut', async () => {
    const bytes = Buffer.from(`\r\n\r\n${INVITE}${INVITE}\r\n${INVITE}`);
    const check = (places) => {
      const [framer, cuts] = [new SipFramer(), [0, ...places.sort((a, b) => a - b)]];
      const messages = cuts.flatMap((at, index) => framer.push(bytes.subarray(at, cuts[index + 1])));
      expect(messages.map(String)).toEqual([INVITE, INVITE, INVITE]);
    };
    await fc.assert(fc.property(fc.array(fc.nat(bytes.length)), check));
  });

  test('that is spoilt gives only its own bytes', async () => {
    const check = (text) => {
      for (const message of new SipFramer().push(Buffer.from(text)))
        expect(Buffer.from(text).includes(message)).toBe(true);
    };
    await fc.assert(fc.property(spoilt(INVITE + INVITE), check), { numRuns: 500 });
  });

  test.for([
    ['another protocol', 'HTTP/1.1 400 Bad Request\r\n\r\n'],
    ['a body that is announced as too long', INVITE.replace(/l: \d+/, `l: ${MAX_MESSAGE_BYTES}`)],
    ['a head that never ends', 'a'.repeat(MAX_MESSAGE_BYTES)],
  ])('is given up at %s', ([, text]) => {
    const framer = new SipFramer();
    expect([framer.push(Buffer.from(text)), framer.broken]).toEqual([[], true]);
  });
});

describe('a session description', () => {
  test('gives its audio, and the other streams as refused', () => {
    expect(readSdp(SDP)).toMatchObject({
      ...{ address: '192.0.2.1', port: 4000, rtcpPort: 4003, ptimeMs: 30, crypto: [{ tag: 1, key: KEY }] },
      formats: [{ encoding: 'PCMU' }, { encoding: 'opus', clockRateHz: 48_000 }, { parameters: '0-15' }],
      refused: { before: ['video 0 RTP/AVP 31'] },
    });
  });

  test('offers no key whose packets would need more than the suite to be read', () => {
    for (const more of ['|2^31|1:4', '|1:4', ' UNENCRYPTED_SRTP', ' KDR=1'])
      expect(readSdp(SDP.replace('|2^31', more)).crypto, more).toEqual([]);
  });

  test('that is spoilt gives ports and types in their range, or nothing', async () => {
    const check = (text) => {
      const audio = readSdp(text);
      if (!audio) return;
      for (const port of [audio.port, audio.rtcpPort]) expect(port & 0xffff).toBe(port);
      for (const { payloadType } of audio.formats) expect(payloadType & 0x7f).toBe(payloadType);
      expect(writeSdp(audio, { sessionId: 1, version: 1, address: '::1' })).not.toMatch(/undefined|NaN/);
    };
    await fc.assert(fc.property(spoilt(SDP), check), { numRuns: 2000 });
  });

  test('of too many lines is not read', () => {
    expect(readSdp(SDP + 'a=x\r\n'.repeat(MAX_SDP_LINES))).toBeUndefined();
  });
});

test.for([
  ['MD5', '8ca523f5e9506fed4657c9700eebdbec'],
  ['SHA-256', '753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1'],
])('a digest with %s is the one in RFC 7616 §3.9.1', ([algorithm, response]) => {
  const fields = digestFields(
    `Digest username="Mufasa", realm="http-auth@example.org", uri="/dir/index.html", algorithm=${algorithm}, qop=auth,
    nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v", nc=00000001, cnonce="f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ"`,
  );
  expect(digestResponse(fields, 'Circle of Life', 'GET', '')).toBe(response);
});
