// The one pass over someone else's capture, which sorts its packets into SIP dialogs and RTP streams.
import { sequenceStep, uint16At, uint32At } from '../../rtp/packet.ts';
import { NS_PER_S, type Ns } from '../../time.ts';
import { type Datagram, endpointText, type Path, pathOf } from '../pcap/datagrams.ts';
import { type CaptureListener, type CaptureSummary, readCapture } from '../pcap/read-capture.ts';
import type { CapturedSip } from '../pcap/sip-messages.ts';
import { PacketLog } from '../streams/packet-log.ts';
import type { Spool } from '../streams/spool.ts';
import { type Dialog, Dialogs } from './dialogs.ts';

const SWEEP_EVERY_PACKETS = 16_384;
const IDLE_NS = 2 * NS_PER_S;
/** A quarter of all random datagrams pass for RTP, but their numbers do not run on. */
const LEAST_IN_SEQUENCE = 2;
const STRAY_NS = 30 * NS_PER_S;

/** The packets of one source between two addresses, until a session description names either again. */
export interface Stream extends Path {
  /** The ends as `endpointText` writes them. */
  readonly from: string;
  readonly to: string;
  readonly log: PacketLog;
  readonly payloadTypes: Set<number>;
  dialog: Dialog | undefined;
  /** How many of its packets the capture kept only the start of. */
  truncated: number;
  readonly decrypted?: boolean;
}

interface OpenStream extends Stream {
  readonly key: number;
  readonly ssrc: number;
  readonly addresses: Uint8Array;
  payloadType: number;
  sequence: number;
  inSequence: number;
}

export interface Scan extends CaptureSummary {
  readonly dialogs: readonly Dialog[];
  /** In the order of their first packets. */
  readonly streams: readonly Stream[];
}

function carries(stream: OpenStream, datagram: Datagram, ssrc: number): boolean {
  const { addresses, source, destination } = stream;
  const { record, addressesAt, addressBytes } = datagram;
  if (stream.ssrc !== ssrc || addresses.length !== 2 * addressBytes) return false;
  if (source.port !== datagram.sourcePort || destination.port !== datagram.destinationPort) return false;
  for (let at = 0; at < addresses.length; at++) if (addresses[at] !== record.bytes[addressesAt + at]) return false;
  return true;
}

function enlist<Key>(lists: Map<Key, Set<OpenStream>>, key: Key, stream: OpenStream): void {
  lists.getOrInsertComputed(key, () => new Set()).add(stream);
}

function delist<Key>(lists: Map<Key, Set<OpenStream>>, key: Key, stream: OpenStream): void {
  const list = lists.get(key);
  if (list?.delete(stream) && list.size === 0) lists.delete(key);
}

class Scanner implements CaptureListener {
  readonly dialogs = new Dialogs();
  readonly streams = new Set<OpenStream>();
  readonly #spool: Spool;
  readonly #byKey = new Map<number, Set<OpenStream>>();
  /** A cache before `#byKey`, since every packet is looked up. Its length is prime. */
  readonly #latest = new Array<OpenStream | undefined>(4093).fill(undefined);
  readonly #byAddress = new Map<string, Set<OpenStream>>();
  readonly #busy = new Set<OpenStream>();
  #packets = 0;

  constructor(spool: Spool) {
    this.#spool = spool;
  }

  rtp(datagram: Datagram): void {
    const { bytes, start, end, record } = datagram;
    const stream = this.#streamOf(datagram);
    const payloadType = bytes[start + 1] & 0x7f;
    if (payloadType !== stream.payloadType) stream.payloadTypes.add(payloadType);
    stream.payloadType = payloadType;
    const sequence = uint16At(bytes, start + 2);
    if (sequenceStep(stream.sequence, sequence) === 1) stream.inSequence++;
    stream.sequence = sequence;
    if (datagram.truncated) stream.truncated++;
    if (!(record.atNs - stream.log.lastNs < IDLE_NS)) this.#busy.add(stream);
    stream.log.add(bytes, start, end, record.atNs, record.kernelNs);
    if (++this.#packets % SWEEP_EVERY_PACKETS === 0) this.#sweep(record.atNs);
  }

  sip(sip: CapturedSip): void {
    const named = this.dialogs.add(sip);
    for (const stream of (named && this.#byAddress.get(named.at)) ?? []) {
      // Media can be captured before the message that announces it.
      if (sip.atNs - stream.log.lastNs < IDLE_NS) stream.dialog ??= named?.dialog;
      this.#close(stream);
    }
  }

  #streamOf(datagram: Datagram): OpenStream {
    const { bytes, start, record, addressesAt, addressBytes, sourcePort, destinationPort } = datagram;
    const ssrc = uint32At(bytes, start + 8) | 0;
    const lastOfSource = uint16At(record.bytes, addressesAt + addressBytes - 2);
    const key = (ssrc ^ (sourcePort << 14) ^ destinationPort ^ (lastOfSource << 7)) & 0x3fff_ffff;
    const latest = this.#latest[key % this.#latest.length];
    if (latest && carries(latest, datagram, ssrc)) return latest;
    const stream = this.#known(datagram, key, ssrc) ?? this.#open(datagram, key, ssrc);
    this.#latest[key % this.#latest.length] = stream;
    return stream;
  }

  #known(datagram: Datagram, key: number, ssrc: number): OpenStream | undefined {
    for (const stream of this.#byKey.get(key) ?? []) if (carries(stream, datagram, ssrc)) return stream;
    return undefined;
  }

  #open(datagram: Datagram, key: number, ssrc: number): OpenStream {
    const { bytes, start, record, addressesAt, addressBytes } = datagram;
    const path = pathOf(datagram);
    const stream: OpenStream = {
      ...path,
      from: endpointText(path.source),
      to: endpointText(path.destination),
      log: new PacketLog(this.#spool),
      payloadTypes: new Set(),
      dialog: this.dialogs.ownerOf(path, record.atNs),
      truncated: 0,
      key,
      ssrc,
      addresses: Uint8Array.from(record.bytes.subarray(addressesAt, addressesAt + 2 * addressBytes)),
      payloadType: -1,
      sequence: uint16At(bytes, start + 2),
      inSequence: 0,
    };
    this.streams.add(stream);
    enlist(this.#byKey, key, stream);
    for (const address of [stream.from, stream.to]) enlist(this.#byAddress, address, stream);
    return stream;
  }

  #close(stream: OpenStream): void {
    this.#latest[stream.key % this.#latest.length] = undefined;
    delist(this.#byKey, stream.key, stream);
    for (const address of [stream.from, stream.to]) delist(this.#byAddress, address, stream);
  }

  /** Keeps memory to what the streams now under way need. */
  #sweep(nowNs: Ns): void {
    for (const stream of this.#busy) {
      const real = isReal(stream);
      if (nowNs - stream.log.lastNs < (real ? IDLE_NS : STRAY_NS)) continue;
      this.#busy.delete(stream);
      if (real) {
        stream.log.rest();
      } else {
        this.#close(stream);
        this.streams.delete(stream);
      }
    }
  }
}

function isReal({ dialog, inSequence }: OpenStream): boolean {
  return dialog !== undefined || inSequence >= LEAST_IN_SEQUENCE;
}

export async function scanCapture(path: string, spool: Spool, signal?: AbortSignal): Promise<Scan> {
  const scanner = new Scanner(spool);
  const summary = await readCapture(path, scanner, { signal });
  return { ...summary, dialogs: scanner.dialogs.all, streams: [...scanner.streams].filter(isReal) };
}
