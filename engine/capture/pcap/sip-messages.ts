// Picks the SIP messages out of datagrams and TCP segments, on any port.
import { timestampStep } from '../../rtp/packet.ts';
import { SipFramer } from '../../sip/framer.ts';
import { isStartLine, parseSipMessage, type SipMessage } from '../../sip/message.ts';
import type { Ns } from '../../time.ts';
import { type Datagram, type Path, pathOf } from './datagrams.ts';

const LONGEST_START_LINE = 2048;
const MOST_EARLY_SEGMENTS = 64;

export interface CapturedSip extends Path {
  readonly atNs: Ns;
  /** The number of the packet that ends it. */
  readonly packet: number;
  readonly transport: 'udp' | 'tcp';
  readonly direction: number;
  readonly text: string;
  readonly message: SipMessage;
}

interface Connection {
  readonly framer: SipFramer;
  nextSequence: number;
  /** Segments that came before their turn, by sequence number. */
  readonly early: Map<number, Buffer>;
}

function startsMessage({ bytes, start, end }: Datagram): boolean {
  const first = bytes[start];
  if ((first < 0x41 || first > 0x5a) && first !== 0x0d) return false;
  const head = bytes.toString('latin1', start, Math.min(end, start + LONGEST_START_LINE));
  return isStartLine(head.trimStart().split(/\r?\n/, 1)[0]);
}

export class SipCollector {
  readonly #take: (sip: CapturedSip) => void;
  readonly #connections = new Map<string, Connection>();

  constructor(take: (sip: CapturedSip) => void) {
    this.#take = take;
  }

  read(datagram: Datagram): void {
    const starts = startsMessage(datagram);
    if (!starts && (datagram.transport === 'udp' || this.#connections.size === 0)) return;
    const payload = datagram.bytes.subarray(datagram.start, datagram.end);
    const { record, transport } = datagram;
    for (const bytes of transport === 'udp' ? [payload] : this.#framed(datagram, payload, starts)) {
      const text = bytes.toString();
      const message = parseSipMessage(text);
      if (message)
        this.#take({
          ...pathOf(datagram),
          atNs: record.atNs,
          packet: record.number,
          direction: record.direction,
          transport,
          text,
          message,
        });
    }
  }

  #framed(datagram: Datagram, payload: Buffer, starts: boolean): Buffer[] {
    const { record, addressesAt, addressBytes, sourcePort, destinationPort, tcpSequence } = datagram;
    const key = `${record.bytes.toString('hex', addressesAt, addressesAt + 2 * addressBytes)} ${sourcePort} ${destinationPort}`;
    let connection = this.#connections.get(key);
    const ahead = connection ? timestampStep(connection.nextSequence, tcpSequence) : 0;
    // A capture can start in mid-connection or miss a segment, so a message's start is a place to start over.
    if (starts && (!connection || connection.framer.broken || ahead > 0 || ahead < -(2 ** 20))) {
      connection = { framer: new SipFramer(), nextSequence: tcpSequence, early: new Map() };
      this.#connections.set(key, connection);
    } else if (connection && ahead > 0 && connection.early.size < MOST_EARLY_SEGMENTS) {
      connection.early.set(tcpSequence, Buffer.from(payload));
    }
    if (!connection) return [];
    const seenBytes = timestampStep(tcpSequence, connection.nextSequence);
    const messages: Buffer[] = [];
    let next = seenBytes < 0 ? undefined : payload.subarray(seenBytes);
    while (next?.length) {
      messages.push(...connection.framer.push(next));
      connection.nextSequence = (connection.nextSequence + next.length) >>> 0;
      next = connection.early.get(connection.nextSequence);
      connection.early.delete(connection.nextSequence);
    }
    return messages;
  }
}
