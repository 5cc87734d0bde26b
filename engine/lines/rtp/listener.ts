// Bare RTP has no call set-up, so each new source is a call, which ends when the source falls silent.
import { EventEmitter, once } from 'node:events';
import { type HostNs, hostNow } from '../../../native/clock.ts';
import { MediaLoop, type SocketOwner, type TimedSocket } from '../../../native/media/media-loop.ts';
import { CODECS } from '../../audio/codecs.ts';
import { InputError } from '../../errors.ts';
import { hostAndPort, resolveHost } from '../../network/host-address.ts';
import type { PayloadFormat } from '../../rtp/media.ts';
import { blankHeader, readRtp } from '../../rtp/packet.ts';
import { RtpSession, type SessionOptions } from '../../rtp/session.ts';
import type { Endpoint, Listener } from '../line.ts';
import { bareLine, PTIME_MS, parseRtpUrl, type RtpLine } from './line.ts';

const GONE_AFTER_NS = 2e9;

interface Caller {
  readonly remote: Endpoint;
  readonly format: PayloadFormat;
  lastHeardNs: HostNs;
  answered?: { readonly owner: SocketOwner; gone(): void };
}

function formatOf(bytes: Uint8Array): PayloadFormat | undefined {
  const header = blankHeader();
  if (!readRtp(header, bytes)) return undefined;
  const codec = Object.values(CODECS).find(({ payloadType }) => payloadType === header.payloadType);
  return codec && { codec: codec.name, payloadType: codec.payloadType };
}

export async function createRtpListener(address: string, options: SessionOptions): Promise<Listener<RtpLine>> {
  const { host, port } = parseRtpUrl(address);
  const callers = new Map<string, Caller>();
  const ringing: Caller[] = [];
  const bell = new EventEmitter();
  const switchboard: SocketOwner = {
    received(bytes, remote, stampNs, kernelNs) {
      const known = callers.get(hostAndPort(remote));
      if (known) {
        known.lastHeardNs = stampNs;
        known.answered?.owner.received(bytes, remote, stampNs, kernelNs);
        return;
      }
      const format = formatOf(bytes);
      if (!format) return;
      const caller = { remote, format, lastHeardNs: stampNs };
      callers.set(hostAndPort(remote), caller);
      ringing.push(caller);
      bell.emit('ring');
    },
    tick() {
      for (const [key, { answered, lastHeardNs }] of callers) {
        answered?.owner.tick();
        if (!answered || hostNow() - lastHeardNs < GONE_AFTER_NS) continue;
        callers.delete(key);
        answered.gone();
      }
    },
  };
  const loop = await MediaLoop.shared();
  const socket = await loop.open({ address: await resolveHost(host), port }, switchboard).catch((error: Error) => {
    throw new InputError(`Cannot listen on ${address} (${error.message}). Choose another port or address.`);
  });

  return {
    address: `rtp://${hostAndPort(socket.local)}`,
    async accept(context, signal) {
      while (ringing.length === 0) await once(bell, 'ring', { signal });
      const caller = ringing.shift() as Caller;
      const share = async (owner: SocketOwner): Promise<TimedSocket> => {
        const gone = (): void =>
          void session.close().then(() => context.ended('agent', 'The far end stopped sending.'));
        caller.answered = { owner, gone };
        return { ...socket, close: async () => {} };
      };
      const session = await RtpSession.on(share, context, options);
      context.recorder.event({ type: 'answered', at_ns: context.clock.now() });
      await session.configure({ remote: caller.remote, formats: [caller.format], ptimeMs: PTIME_MS, sending: true });
      return bareLine(session);
    },
    close: () => socket.close(),
  };
}
