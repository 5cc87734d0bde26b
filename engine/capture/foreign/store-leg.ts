// Writes one call of a capture as Turnscope writes its own: decrypted, with directions, and with no secret.
import { open } from 'node:fs/promises';
import { PRIVATE_FILE } from '../../../native/home.ts';
import type { RecordedPacket } from '../../lines/line.ts';
import { MAX_MESSAGE_BYTES } from '../../sip/framer.ts';
import { blankSecrets } from '../../sip/secrets.ts';
import type { Ns } from '../../time.ts';
import { PcapngWriter } from '../pcapng-writer.ts';
import type { Side } from './dialogs.ts';
import type { Leg } from './legs.ts';
import type { Stream } from './scan.ts';

const PACKETS_PER_WRITE = 4096;

const directionOf = (side: Side): RecordedPacket['direction'] => (side === 'caller' ? 'sent' : 'received');

function* signalling({ messages }: Leg): Generator<RecordedPacket> {
  for (const { atNs, from, transport, source, destination, text } of messages) {
    const payload = Buffer.from(blankSecrets(text));
    yield {
      atNs,
      direction: directionOf(from),
      transport: payload.length > MAX_MESSAGE_BYTES ? 'tcp' : transport,
      source,
      destination,
      payload,
    };
  }
}

/** Stream after stream, which is the order in which they are analysed. */
function* media(streams: readonly Stream[], side: Side): Generator<RecordedPacket> {
  const direction = directionOf(side);
  for (const { log, source, destination } of streams) {
    for (let index = 0; index < log.pageCount; index++) {
      const packets: RecordedPacket[] = [];
      log.visitPage(index, (page, start, end, atNs, kernelStamp) => {
        const kernelNs = Number.isNaN(kernelStamp) ? undefined : (kernelStamp as Ns);
        packets.push({
          atNs,
          kernelNs,
          direction,
          transport: 'udp',
          source,
          destination,
          payload: page.subarray(start, end),
        });
      });
      yield* packets;
    }
  }
}

export async function storeLeg(leg: Leg, originUnixMs: number, path: string): Promise<void> {
  const writer = new PcapngWriter(originUnixMs);
  const queues = [signalling(leg), media(leg.caller, 'caller'), media(leg.agent, 'agent')];
  const heads: (RecordedPacket | undefined)[] = queues.map((queue) => queue.next().value);
  const file = await open(path, 'wx', PRIVATE_FILE);
  try {
    const blocks = [writer.header()];
    for (;;) {
      let first = 0;
      for (const index of [1, 2])
        if ((heads[index]?.atNs ?? Number.POSITIVE_INFINITY) < (heads[first]?.atNs ?? Number.POSITIVE_INFINITY))
          first = index;
      const packet = heads[first];
      if (!packet || blocks.length >= PACKETS_PER_WRITE) await file.appendFile(Buffer.concat(blocks.splice(0)));
      if (!packet) return;
      blocks.push(writer.packet(packet));
      heads[first] = queues[first].next().value;
    }
  } catch (error) {
    throw Object.assign(error as Error, { path });
  } finally {
    await file.close();
  }
}
