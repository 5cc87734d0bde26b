// Calls to other projects' SIP software.
import { afterAll, beforeAll, test } from 'vitest';
import { formatSipMessage, header } from '../engine/sip/message.ts';
import { describeWith } from './support/needs.ts';
import { BARESIP, SIPP, startBaresip, startSipp, startTrunk, TRUNK } from './support/peers.ts';
import { ALL_CODECS, dial, dialerTo, expectAudio, SLOW } from './support/sip-calls.ts';

const waysOver = (transports) => transports.flatMap((transport) => [false, true].map((srtp) => ({ transport, srtp })));

/** Calls a peer that echoes, in every codec at once. A tone that comes back has crossed in both directions. */
function expectEchoes(t, target, sip) {
  return Promise.all(
    ALL_CODECS.map(async (codec) => {
      const caller = await dial(t, dialerTo(t, target, { ...sip, codecs: [codec] }));
      await expectAudio(t, caller);
      const { formats, keys } = caller.line.negotiation.media;
      t.expect([formats[0].codec, keys !== undefined]).toEqual([codec, sip.srtp]);
      await caller.line.hangUp();
      t.expect(caller.messages().at(-1)).toMatchObject({ status: 200, method: 'BYE' });
    }),
  );
}

describeWith([...BARESIP, ...TRUNK], 'baresip', () => {
  let [phone, trunk] = [];
  const account = () => ({ user: 'caller', passwordVariable: 'TRUNK_PASSWORD', caFile: trunk.caFile });
  beforeAll(async () => {
    [phone, trunk] = await Promise.all([startBaresip(), startTrunk()]);
    process.env.TRUNK_PASSWORD = trunk.password;
  });
  afterAll(() => Promise.all([phone?.stop(), trunk?.stop()]));

  test.for(waysOver(['udp', 'tcp', 'tls']))('directly, over $transport with SRTP $srtp', ({ transport, srtp }, t) =>
    expectEchoes(t, phone.uri(srtp ? 'srtp' : 'plain', transport), { srtp, caFile: phone.caFile }),
  );

  test.for(waysOver(['udp', 'tcp', 'tls', 'ws', 'wss']))(
    'through Kamailio and rtpengine, over $transport with SRTP $srtp',
    ({ transport, srtp }, t) => expectEchoes(t, trunk.through(phone.uri('plain'), transport), { srtp, ...account() }),
  );

  test('by way of an outbound proxy, after registering there', async (t) => {
    const target = `sip:plain.${phone.port}@trunk.test`;
    await expectEchoes(t, target, { srtp: false, register: true, proxy: `127.0.0.1:${trunk.port}`, ...account() });
  });

  test('follows a change of codec and packet length through the trunk', async (t) => {
    const caller = await dial(t, dialerTo(t, trunk.through(phone.uri('plain'), 'tls'), account()));
    await caller.line.reinvite({ codecs: ['pcma'], ptimeMs: 30 });
    t.expect(caller.line.negotiation.media).toMatchObject({ formats: [{ codec: 'pcma' }], ptimeMs: 30 });
    await expectAudio(t, caller);
  });

  const steps = ['1 INVITE', '407 1 INVITE', '1 ACK', '2 INVITE', '100 2 INVITE', '200 2 INVITE', '2 ACK'];
  test('survives the loss of any one message', (t) =>
    Promise.all(
      [...steps, '3 INVITE', '200 3 INVITE', '3 ACK', '4 BYE', '200 4 BYE'].map(async (step) => {
        let lost = false;
        const ignores = ({ status = '', cseq, method }) => {
          const hit = !lost && `${status} ${cseq} ${method}`.trim() === step;
          lost ||= hit;
          return hit;
        };
        const outgoing = (message) => (ignores(message) ? undefined : formatSipMessage(message));
        const caller = await dial(t, dialerTo(t, trunk.through(phone.uri('plain')), account()), { ignores, outgoing });
        // baresip takes no re-INVITE until it has had the ACK, which it asks for again after half a second.
        await t.expect
          .poll(() => caller.ladder().filter((label) => label === 'ACK').length, SLOW)
          .toBeGreaterThan(Number(step !== '1 ACK'));
        t.expect((await caller.line.reinvite()).status, step).toBe(200);
        await expectAudio(t, caller);
        await caller.line.hangUp();
        const goodbye = caller.messages().findLast(({ method }) => method === 'BYE');
        t.expect([step, lost, goodbye.status, caller.endings]).toEqual([step, true, 200, []]);
      }),
    ));

  test('says what is wrong with a password, a certificate or an address', async (t) => {
    process.env.WRONG_PASSWORD = 'wrong';
    const fails = (target, sip) => t.expect(dial(t, dialerTo(t, target, { ...account(), ...sip }))).rejects;
    await fails(trunk.uri('a'), { passwordVariable: 'WRONG_PASSWORD' }).toThrow(/407 .*password for "caller" was not/);
    await fails(trunk.uri('a'), { user: undefined }).toThrow(/407 .*wants a password/);
    await fails(trunk.uri('a')).toThrow(/404 Not Found.*before the @/);
    for (const transport of ['tls', 'wss'])
      await fails(trunk.uri('a', transport), { caFile: phone.caFile }).toThrow(/certificate .* is not trusted.*--ca/);
    const directory = { addresses: async () => ['127.0.0.1'] };
    await fails(`sips:a@other.test:${trunk.port + 1}`, { directory }).toThrow('is for another name');
    await fails(phone.uri('plain'), { srtp: true }).toThrow(/488 .*--no-srtp/);
  });

  test('answers SHA-256, and says so when the connection drops in mid-call', async (t) => {
    const strong = await startTrunk('SHA-256');
    t.onTestFinished(strong.stop);
    process.env.STRONG_PASSWORD = strong.password;
    const sip = { user: 'caller', passwordVariable: 'STRONG_PASSWORD' };
    const caller = await dial(t, dialerTo(t, strong.through(phone.uri('plain'), 'tcp'), sip));
    t.expect(
      caller
        .messages()
        .map((message) => header(message, 'Proxy-Authorization'))
        .join(),
    ).toContain('SHA-256');
    await strong.stop();
    await t.expect
      .poll(() => caller.endings, SLOW)
      .toEqual([{ by: 'failure', reason: t.expect.stringContaining('over TCP was dropped') }]);
  });
});

describeWith(SIPP, 'SIPp', () => {
  test('returns the audio', async (t) => {
    const sipp = await startSipp();
    t.onTestFinished(sipp.stop);
    await expectAudio(t, await dial(t, dialerTo(t, sipp.uri)));
  });
});
