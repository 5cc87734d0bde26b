import { CODECS, type CodecName } from '../../audio/codecs.ts';
import { InputError } from '../../errors.ts';
import { localAddressToward, resolveHost } from '../../network/host-address.ts';
import { RtpSession, type SessionOptions } from '../../rtp/session.ts';
import type { Dialer } from '../line.ts';
import { bareLine, PTIME_MS, parseRtpUrl, type RtpLine } from './line.ts';

/** Sends RTP straight to an address, in the first of `codecs`, and listens for any of them to come back. */
export function createRtpDialer(
  target: string,
  codecs: readonly [CodecName, ...CodecName[]],
  options: SessionOptions,
): Dialer<RtpLine> {
  const { host, port } = parseRtpUrl(target);
  if (port === 0) throw new InputError(`${target} has port 0. Give the port that the agent listens on.`);
  const [sent, ...others] = codecs.map((codec) => ({ codec, payloadType: CODECS[codec].payloadType }));
  return {
    sampleRateHz: CODECS[sent.codec].sampleRateHz,
    async dial(context) {
      const remote = { address: await resolveHost(host), port };
      const session = await RtpSession.open(await localAddressToward(remote), context, options);
      context.recorder.event({ type: 'answered', at_ns: context.clock.now() });
      await session.configure({ remote, formats: [sent, ...others], ptimeMs: PTIME_MS, sending: true });
      return bareLine(session);
    },
    close: async () => {},
  };
}
