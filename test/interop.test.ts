// Calls to other projects' SIP software.
import { afterAll, beforeAll, test } from 'vitest';
import { describeWith } from './support/needs.ts';
import { BARESIP, SIPP, startBaresip, startSipp, startTrunk, TRUNK } from './support/peers.ts';
import { ALL_CODECS, dial, dialerTo, expectAudio } from './support/sip-calls.ts';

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
});

describeWith(SIPP, 'SIPp', () => {
  test('returns the audio', async (t) => {
    const sipp = await startSipp();
    t.onTestFinished(sipp.stop);
    await expectAudio(t, await dial(t, dialerTo(t, sipp.uri)));
  });
});
