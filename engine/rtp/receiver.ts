import { CODECS, type CodecName, type Decoder } from '../audio/codecs.ts';
import type { Endpoint, LineContext } from '../lines/line.ts';
import { afterMs, NS_PER_S, type Ns } from '../time.ts';
import { keyIn } from './key-presses.ts';
import { type Arrival, Latch } from './latch.ts';
import type { Media } from './media.ts';
import { blankHeader, type RtpHeader, readRtp, timestampStep } from './packet.ts';
import { Reception } from './reception.ts';

/** Fifty a second is usual, and a whole answer sent at once is a few thousand. */
const MOST_PACKETS_PER_S = 1000;
const LARGEST_BURST = 10_000;

/** The receiving half of an RTP session: it records the far end's packets, and passes on their sound. */
export class RtpReceiver {
  readonly #local: Endpoint;
  readonly #context: LineContext;
  readonly latch = new Latch();
  reception: Reception | undefined;
  /** Hears each key that the far end presses, once. */
  onKey: ((key: string) => void) | undefined;
  #eventPayloadType: number | undefined;
  #lastEventTimestamp: number | undefined;
  readonly #header = blankHeader();
  /** Formats stay known after a change, since packets in the old one may still be on their way. */
  readonly #formats = new Map<number, { readonly codec: CodecName; readonly decoder: Decoder }>();
  #last: { readonly ssrc: number; readonly timestamp: number; readonly firstSample: number } | undefined;
  #samplesHeard = 0;
  #allowance = LARGEST_BURST;
  #allowanceNs = 0;

  constructor(local: Endpoint, context: LineContext) {
    this.#local = local;
    this.#context = context;
  }

  change(media: Media, decoders: readonly Decoder[]): void {
    this.latch.expect(media.remote, media.peerAddress);
    this.#eventPayloadType = media.eventPayloadType;
    for (const [index, { payloadType, codec }] of media.formats.entries()) {
      if (this.#formats.get(payloadType)?.codec !== codec)
        this.#formats.set(payloadType, { codec, decoder: decoders[index] });
    }
  }

  receive(arrival: Arrival): void {
    const packet = this.#header;
    const { bytes, source, atNs } = arrival;
    if (!readRtp(packet, bytes)) return;
    if (!this.latch.holds(source)) {
      const won = this.#formats.has(packet.payloadType) && this.latch.contest(arrival, packet);
      if (!won) return;
      this.#context.recorder.event({ type: 'latched', at_ns: atNs, source, stray_port: won.displaced?.port });
      for (const held of won.arrivals) this.receive(held);
    } else if (!this.#flooded(atNs)) this.#take(arrival, packet);
  }

  #take({ bytes, source, atNs, kernelNs }: Arrival, packet: RtpHeader): void {
    const format = this.#formats.get(packet.payloadType);
    const { recorder, heard } = this.#context;
    const destination = this.#local;
    recorder.packet({ atNs, kernelNs, direction: 'received', transport: 'udp', source, destination, payload: bytes });
    if (this.reception?.ssrc !== packet.ssrc) this.reception = new Reception(packet);
    this.reception.count(packet, atNs, format && CODECS[format.codec].rtpClockHz);
    if (packet.payloadType === this.#eventPayloadType)
      this.#event(bytes.subarray(packet.payloadStart, packet.payloadEnd));
    if (!format) return;

    const { sampleRateHz, rtpClockHz, delayMs } = CODECS[format.codec];
    const samples = format.decoder.decode(bytes.subarray(packet.payloadStart, packet.payloadEnd));
    const { ssrc, timestamp } = packet;
    const last = this.#last;
    const firstSample =
      last?.ssrc === ssrc
        ? last.firstSample + (timestampStep(last.timestamp, timestamp) * sampleRateHz) / rtpClockHz
        : this.#samplesHeard;
    this.#last = { ssrc, timestamp, firstSample };
    this.#samplesHeard = firstSample + samples.length;
    heard({ samples, sampleRateHz }, afterMs(kernelNs ?? atNs, -delayMs), firstSample);
  }

  #event(payload: Uint8Array): void {
    const key = keyIn(payload);
    if (key && this.#header.timestamp !== this.#lastEventTimestamp) this.onKey?.(key);
    this.#lastEventTimestamp = this.#header.timestamp;
  }

  #flooded(atNs: Ns): boolean {
    const earned = ((atNs - this.#allowanceNs) * MOST_PACKETS_PER_S) / NS_PER_S;
    this.#allowance = Math.min(LARGEST_BURST, this.#allowance + earned) - 1;
    this.#allowanceNs = atNs;
    if (this.#allowance >= 0) return false;
    this.#context.ended('failure', `The far end flooded the line with over ${MOST_PACKETS_PER_S} packets a second.`);
    return true;
  }
}
