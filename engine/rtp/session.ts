import type { HostNs } from '../../native/clock.ts';
import { MediaLoop, type SocketOwner, type TimedSocket } from '../../native/media/media-loop.ts';
import { CODECS } from '../audio/codecs.ts';
import { CallError } from '../errors.ts';
import type { Endpoint, LineContext, Playback } from '../lines/line.ts';
import type { Ns } from '../time.ts';
import type { Media } from './media.ts';
import { type Arrival, RtpReceiver } from './receiver.ts';
import { RtpSender, type SenderOptions } from './sender.ts';

export type SessionOptions = SenderOptions;

/** The caller decides nothing in a hurry, so it can afford a queue that outlasts a long stall. */
export const CALLER_SESSION: SessionOptions = { role: 'caller', leadMs: 300 };

/** Media can overtake the answer that describes it, so this many packets are kept until then. */
const MOST_EARLY_PACKETS = 100;

/** Two-way audio over one RTP socket. It records its own packets and `media` events. */
export class RtpSession {
  readonly #socket: TimedSocket;
  readonly #context: LineContext;
  readonly #options: SessionOptions;
  readonly #receiver: RtpReceiver;
  #sender: RtpSender | undefined;
  #early: Arrival[] = [];
  #closed: Promise<void> | undefined;

  /** `address` is a numeric address of this host; the system picks the port. */
  static async open(address: string, context: LineContext, options: SessionOptions): Promise<RtpSession> {
    const loop = await MediaLoop.shared();
    return RtpSession.on((owner) => loop.open({ address, port: 0 }, owner), context, options);
  }

  static async on(
    openSocket: (owner: SocketOwner) => Promise<TimedSocket>,
    context: LineContext,
    options: SessionOptions,
  ): Promise<RtpSession> {
    let session: RtpSession | undefined;
    const socket = await openSocket({
      received(bytes, source, stampNs, kernelNs) {
        if (session) session.#receive(bytes, source, stampNs, kernelNs);
      },
      tick() {
        if (session && !session.#closed) session.#sender?.topUp();
      },
    }).catch((error: Error) => {
      throw new CallError(`No media socket could be opened (${error.message}). Lower --concurrency, or free a port.`);
    });
    session = new RtpSession(socket, context, options);
    return session;
  }

  private constructor(socket: TimedSocket, context: LineContext, options: SessionOptions) {
    this.#socket = socket;
    this.#context = context;
    this.#options = options;
    this.#receiver = new RtpReceiver(socket.local, context);
  }

  get local(): Endpoint {
    return this.#socket.local;
  }

  get sampleRateHz(): number {
    return this.sender.sampleRateHz;
  }

  get sender(): RtpSender {
    if (!this.#sender) throw new Error('The session has no media yet.');
    return this.#sender;
  }

  /** Starts the media, or changes it. */
  async configure(media: Media): Promise<void> {
    const coders = await Promise.all(media.formats.map(({ codec }) => CODECS[codec].load()));
    if (this.#closed) return;
    const { clock, recorder } = this.#context;
    const formats = media.formats.map(({ payloadType, codec }) => ({ payload_type: payloadType, codec }));
    recorder.event({ type: 'media', at_ns: this.#early[0]?.atNs ?? clock.now(), local: this.local, formats });
    this.#receiver.change(
      media,
      coders.map((coder) => coder.decoder()),
    );
    const encoder = coders[0].encoder();
    if (this.#sender) this.#sender.change(media, encoder);
    else this.#sender = new RtpSender(this.#socket, this.#context, this.#options, media, encoder);
    this.#sender.topUp();
    for (const arrival of this.#early.splice(0)) this.#receiver.receive(arrival);
  }

  play(samples: Int16Array, atNs?: Ns): Playback {
    return this.sender.play(samples, atNs);
  }

  close(): Promise<void> {
    this.#closed ??= this.#socket.close().then(() => this.#sender?.close());
    return this.#closed;
  }

  #receive(bytes: Uint8Array, source: Endpoint, stampNs: HostNs, kernelNs: HostNs | undefined): void {
    const { clock } = this.#context;
    const arrival = {
      bytes,
      source,
      atNs: clock.fromHost(stampNs),
      kernelNs: kernelNs === undefined ? undefined : clock.fromHost(kernelNs),
    };
    if (this.#sender) this.#receiver.receive(arrival);
    else if (this.#early.length < MOST_EARLY_PACKETS) this.#early.push({ ...arrival, bytes: bytes.slice() });
  }
}
