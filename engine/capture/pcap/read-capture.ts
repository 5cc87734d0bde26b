import { datagramKind } from '../../rtp/packet.ts';
import { contentOf } from '../file-bytes.ts';
import { type Datagram, DatagramReader } from './datagrams.ts';
import type { CaptureInfo } from './record.ts';
import { RecordCutter } from './records.ts';
import { type CapturedSip, SipCollector } from './sip-messages.ts';

export interface CaptureListener {
  /** Anything that may be RTP. The datagram is good only during the call. */
  rtp(datagram: Datagram): void;
  rtcp?(datagram: Datagram): void;
  sip(sip: CapturedSip): void;
}

export interface CaptureSummary extends CaptureInfo {
  readonly ending: RecordCutter['ending'];
  readonly packets: number;
  readonly unknownLinkTypes: readonly number[];
}

export interface CaptureOptions {
  /** The wall time of nanosecond 0, a whole number. By default it is that of the first packet. */
  readonly originUnixMs?: number;
  readonly signal?: AbortSignal;
}

/** Goes once through a pcap or pcapng file, which may be gzipped, cut short, or still being written. */
export async function readCapture(
  path: string,
  listener: CaptureListener,
  { originUnixMs, signal }: CaptureOptions = {},
): Promise<CaptureSummary> {
  const sip = new SipCollector((message) => listener.sip(message));
  const datagrams = new DatagramReader((datagram) => {
    const kind = datagram.transport === 'udp' ? datagramKind(datagram.bytes, datagram.start, datagram.end) : 'other';
    if (kind === 'rtp') listener.rtp(datagram);
    else if (kind === 'rtcp') listener.rtcp?.(datagram);
    else sip.read(datagram);
  });
  let packets = 0;
  const cutter = new RecordCutter((record) => {
    packets++;
    datagrams.read(record);
  }, originUnixMs);
  for await (const piece of contentOf(path)) {
    signal?.throwIfAborted();
    cutter.push(piece);
    if (cutter.ending === 'damaged') break;
  }
  return { ...cutter.info, ending: cutter.ending, packets, unknownLinkTypes: [...datagrams.unknownLinkTypes] };
}
