import { MediaLoop, type SocketOwner, type TimedSocket } from '../../native/media/media-loop.ts';
import { CODECS } from '../audio/codecs.ts';
import { CallError } from '../errors.ts';
import type { Endpoint, LineContext, Playback } from '../lines/line.ts';
import { fateLogger } from '../network/fate-log.ts';
import { Impairment } from '../network/impairment.ts';
import { impairmentNamed } from '../network/profiles.ts';
import type { Ns } from '../time.ts';
import type { Arrival } from './latch.ts';
import type { Media } from './media.ts';
import { datagramKind } from './packet.ts';
import { openPortPair, type PortRange } from './ports.ts';
import { Protection } from './protection.ts';
import { RtpReceiver } from './receiver.ts';
import { RtcpReporter } from './reporter.ts';
import { RtpSender, type SenderOptions } from './sender.ts';
import { StunQuery } from './stun.ts';

export type SessionOptions = SenderOptions;

/** The caller decides nothing in a hurry, so it can afford a queue that outlasts a long stall. */
export const CALLER_SESSION: SessionOptions = { role: 'caller', leadMs: 300 };

/** Media can overtake the answer that describes it, so this many packets are kept until then. */
const MOST_EARLY_PACKETS = 100;

/** RTP's, and RTCP's where there is any. */
type Sockets = readonly [TimedSocket, TimedSocket?];

type Owners = readonly [SocketOwner, SocketOwner];

/** RTCP crosses the same network, so that its round trip shows the profile too. */
async function openUnderProfile(
  open: (owners: Owners) => Promise<Sockets>,
  owners: Owners,
  context: LineContext,
): Promise<Sockets> {
  const { profile: name, seed = 0 } = context;
  const profile = impairmentNamed(name);
  if (!profile) return open(owners);
  const [media, control] = [
    new Impairment(profile, 2 * seed, fateLogger(context)),
    new Impairment(profile, 2 * seed + 1),
  ];
  const [rtp, rtcp] = await open([media.inFrontOf(owners[0]), control.inFrontOf(owners[1])]);
  return [media.over(rtp), rtcp && control.over(rtcp)];
}

/** Two-way audio over RTP. It records its own packets and `media` events. */
export class RtpSession {
  readonly receiver: RtpReceiver;
  readonly #sockets: Sockets;
  readonly #context: LineContext;
  readonly #options: SessionOptions;
  readonly #protection = new Protection();
  readonly #reporter: RtcpReporter | undefined;
  #queries: StunQuery[] = [];
  #media: Media | undefined;
  #sender: RtpSender | undefined;
  #rtcpDestination: Endpoint | undefined;
  #early: Arrival[] = [];
  #closed: Promise<void> | undefined;

  /** `address` is a numeric address of this host; the system picks the port. */
  static async open(address: string, context: LineContext, options: SessionOptions): Promise<RtpSession> {
    const loop = await MediaLoop.shared();
    return RtpSession.on((owner) => loop.open({ address, port: 0 }, owner), context, options);
  }

  /** The same with RTCP, on two ports of a range. */
  static openPair(
    address: string,
    range: PortRange | undefined,
    context: LineContext,
    options: SessionOptions,
  ): Promise<RtpSession> {
    return RtpSession.#create((owners) => openPortPair(address, range, owners), context, options);
  }

  static on(
    openSocket: (owner: SocketOwner) => Promise<TimedSocket>,
    context: LineContext,
    options: SessionOptions,
  ): Promise<RtpSession> {
    return RtpSession.#create(async ([owner]) => [await openSocket(owner)], context, options);
  }

  static async #create(
    openSockets: (owners: Owners) => Promise<Sockets>,
    context: LineContext,
    options: SessionOptions,
  ): Promise<RtpSession> {
    const { clock } = context;
    let session: RtpSession | undefined;
    const received: SocketOwner['received'] = (bytes, source, stampNs, kernelNs) => {
      if (session)
        session.#receive({
          bytes,
          source,
          atNs: clock.fromHost(stampNs),
          kernelNs: kernelNs === undefined ? undefined : clock.fromHost(kernelNs),
        });
    };
    const tick = (): void => {
      if (session) session.#tick();
    };
    const owners = [
      { received, tick },
      { received, tick() {} },
    ] as const;
    const sockets = await openUnderProfile(openSockets, owners, context).catch((error: Error) => {
      throw new CallError(`No media socket could be opened (${error.message}). Lower --concurrency, or free a port.`);
    });
    session = new RtpSession(sockets, context, options);
    return session;
  }

  private constructor(sockets: Sockets, context: LineContext, options: SessionOptions) {
    this.#sockets = sockets;
    this.#context = context;
    this.#options = options;
    this.receiver = new RtpReceiver(sockets[0].local, context);
    this.#reporter = sockets[1] && new RtcpReporter(this.#protection.over(sockets[1]), context);
  }

  get local(): Endpoint {
    return this.#sockets[0].local;
  }

  get sampleRateHz(): number {
    return this.sender.sampleRateHz;
  }

  get sender(): RtpSender {
    if (!this.#sender) throw new Error('The session has no media yet.');
    return this.#sender;
  }

  /** Its address and ports as a STUN server sees them, or without one as they are here. */
  async seenFrom(stunServer: string | undefined): Promise<Endpoint & { readonly rtcpPort: number }> {
    const sockets = this.#sockets.filter((socket) => socket !== undefined);
    this.#queries = sockets.map(() => new StunQuery());
    const [rtp, rtcp = rtp] = await Promise.all(
      sockets.map((socket, index) => (stunServer ? this.#queries[index].ask(socket, stunServer) : socket.local)),
    );
    return { ...rtp, rtcpPort: rtcp.port };
  }

  /** Starts the media, or changes it. */
  async configure(media: Media): Promise<void> {
    const coders = await Promise.all(media.formats.map(({ codec }) => CODECS[codec].load()));
    await this.#protection.use(media.keys);
    if (this.#closed) return;
    const { clock, recorder } = this.#context;
    const formats = media.formats.map(({ payloadType, codec }) => ({ payload_type: payloadType, codec }));
    recorder.event({ type: 'media', at_ns: this.#early[0]?.atNs ?? clock.now(), local: this.local, formats });
    this.#media = media;
    this.receiver.change(
      media,
      coders.map((coder) => coder.decoder()),
    );
    const encoder = coders[0].encoder();
    if (this.#sender) this.#sender.change(media, encoder);
    else
      this.#sender = new RtpSender(
        this.#protection.over(this.#sockets[0]),
        this.#context,
        this.#options,
        media,
        encoder,
      );
    for (const arrival of this.#early.splice(0)) this.#receive(arrival);
    this.#tick();
  }

  play(samples: Int16Array, atNs?: Ns): Playback {
    return this.sender.play(samples, atNs);
  }

  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    const [rtp, rtcp] = this.#sockets;
    await rtp.close();
    this.#sender?.close();
    if (this.#rtcpDestination) await this.#reporter?.leave(this.sender, this.#rtcpDestination);
    await rtcp?.close();
  }

  #tick(): void {
    const [media, sender] = [this.#media, this.#sender];
    if (this.#closed || !media || !sender) return;
    const { destination = media.remote } = this.receiver.latch;
    sender.redirect(destination);
    sender.topUp();
    this.#rtcpDestination = undefined;
    if (!media.sending || media.rtcpPort === undefined) return;
    // A NAT that moved the RTP port has most likely moved the next one with it.
    const port = (media.rtcpPort + destination.port - media.remote.port) & 0xffff;
    this.#rtcpDestination = { address: destination.address, port };
    this.#reporter?.tick(sender, this.receiver.reception, this.#rtcpDestination);
  }

  #receive(arrival: Arrival): void {
    const kind = datagramKind(arrival.bytes);
    if (kind === 'stun') {
      for (const query of this.#queries) query.receive(arrival.bytes);
    } else if (this.#sender) {
      const bytes = this.#protection.open(arrival.bytes);
      if (!bytes) return;
      const plain = bytes === arrival.bytes ? arrival : { ...arrival, bytes };
      if (kind === 'rtp') this.receiver.receive(plain);
      else if (this.receiver.latch.knows(arrival.source)) this.#reporter?.receive(plain, this.receiver.reception);
    } else if (this.#early.length < MOST_EARLY_PACKETS) this.#early.push({ ...arrival, bytes: arrival.bytes.slice() });
  }
}
