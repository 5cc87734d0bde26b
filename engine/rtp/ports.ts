import { randomInt } from 'node:crypto';
import { MediaLoop, type SocketOwner, type TimedSocket } from '../../native/media/media-loop.ts';

export interface PortRange {
  readonly first: number;
  readonly last: number;
}

/** The custom for RTP, and below the ports that systems hand out themselves. */
const USUAL_PORTS: PortRange = { first: 16_384, last: 32_767 };

/** Opens an even port for RTP and the next for RTCP (RFC 3550 §11), starting the search at random. */
export async function openPortPair(
  address: string,
  range: PortRange | undefined,
  owners: readonly [SocketOwner, SocketOwner],
): Promise<[TimedSocket, TimedSocket]> {
  const loop = await MediaLoop.shared();
  const { first, last } = range ?? USUAL_PORTS;
  const lowest = first + (first % 2);
  const pairs = Math.floor((last + 1 - lowest) / 2);
  const start = randomInt(Math.max(1, pairs));
  for (let tried = 0; tried < pairs; tried++) {
    const port = lowest + 2 * ((start + tried) % pairs);
    let rtp: TimedSocket | undefined;
    try {
      rtp = await loop.open({ address, port }, owners[0]);
      return [rtp, await loop.open({ address, port: port + 1 }, owners[1])];
    } catch (error) {
      await rtp?.close();
      if (!['EADDRINUSE', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
  throw new Error(`no two ports are free from ${first} to ${last}`);
}
