// Offer and answer (RFC 3264), carried out on an RTP session.
import { randomInt } from 'node:crypto';
import { CODECS, type CodecName, codecNamed } from '../../audio/codecs.ts';
import { CallError } from '../../errors.ts';
import { isThisMachine, isWildcard, resolveHost, scopeOf } from '../../network/host-address.ts';
import type { Media, PayloadFormat } from '../../rtp/media.ts';
import type { RtpSession } from '../../rtp/session.ts';
import type { Negotiator } from '../../sip/call.ts';
import {
  ANSWERING_DIRECTION,
  type AudioDescription,
  readSdp,
  receives,
  type SdpFormat,
  writeSdp,
} from '../../sip/sdp.ts';
import type { Endpoint } from '../line.ts';
import { PTIME_MS } from '../rtp/line.ts';
import { KeyExchange } from './key-exchange.ts';

export type Codecs = readonly [CodecName, ...CodecName[]];

export interface MediaHooks {
  /** Changes a description of this end before it is sent. */
  describe?(audio: AudioDescription, role: 'offer' | 'answer'): AudioDescription;
  /** Changes what the RTP session is told to do. */
  adjust?(media: Media): Media;
}

export interface MediaTerms {
  readonly codecs: Codecs;
  /** Undefined takes whatever is offered, and offers plain RTP. */
  readonly srtp: boolean | undefined;
  readonly ptimeMs: number | undefined;
  /** Where the far end is to send RTP and RTCP. */
  readonly advertised: Pick<AudioDescription, 'address' | 'port' | 'rtcpPort'>;
  /** The address that the signalling comes from. */
  readonly peerAddress: string;
}

/** What a re-INVITE may change. */
export type OfferChanges = Partial<Pick<AudioDescription, 'direction' | 'address' | 'ptimeMs'>> & {
  readonly codecs?: Codecs;
};

const EVENTS = 'telephone-event';
const PTIMES_MS = [10, 20, 30, 40, 60];
const isEvents = ({ encoding }: SdpFormat): boolean => encoding.toLowerCase() === EVENTS;

function formatsFor(codecs: Codecs): SdpFormat[] {
  const rows = codecs.map((name) => CODECS[name]);
  const clocks = [...new Set(rows.map(({ rtpClockHz }) => rtpClockHz))];
  return [
    ...rows.map((row) => ({
      payloadType: row.payloadType,
      encoding: row.sdpName,
      clockRateHz: row.rtpClockHz,
      channels: row.sdpChannels,
      parameters: row.fmtp,
    })),
    ...clocks.map((clockRateHz) => ({
      payloadType: clockRateHz === 8000 ? 101 : 102,
      encoding: EVENTS,
      clockRateHz,
      parameters: '0-15',
    })),
  ];
}

function playable(formats: readonly SdpFormat[]): PayloadFormat[] {
  return formats.flatMap(({ payloadType, encoding, clockRateHz }) => {
    const codec = codecNamed(encoding);
    // G.711 at another rate is another codec, while G.722's clock is often misstated.
    return codec && (clockRateHz === codec.rtpClockHz || codec.name === 'g722')
      ? { payloadType, codec: codec.name }
      : [];
  });
}

function described(sdp: string): AudioDescription {
  const audio = readSdp(sdp);
  if (!audio) throw new CallError('The far end described no audio stream. Check that it is a voice endpoint.');
  return audio;
}

export class Negotiation implements Negotiator {
  /** Resolves once the RTP session does what was last agreed, and rejects if it cannot. */
  applied: Promise<void> = Promise.resolve();
  onApplied: ((outcome: Promise<void>) => void) | undefined;
  /** What the RTP session was last told. */
  media: Media | undefined;
  hooks: MediaHooks;
  readonly #session: RtpSession;
  readonly #terms: MediaTerms;
  readonly #keys: KeyExchange;
  readonly #origin: { readonly sessionId: number; readonly address: string; version: number };
  #lastText = '';
  #offered: AudioDescription | undefined;
  #agreed: { readonly own: AudioDescription; readonly far: AudioDescription } | undefined;
  #live = false;

  constructor(session: RtpSession, terms: MediaTerms, hooks: MediaHooks) {
    this.#session = session;
    this.#terms = terms;
    this.hooks = hooks;
    this.#keys = new KeyExchange(terms.srtp);
    this.#origin = { sessionId: randomInt(2 ** 31), version: 1, address: terms.advertised.address };
  }

  /** With no changes it repeats what was agreed, as sending and receiving. */
  offer({ codecs, ...changes }: OfferChanges = {}): string {
    const { advertised, ptimeMs = PTIME_MS } = this.#terms;
    const own = this.#agreed?.own ?? { ...this.#keys.offer(), formats: formatsFor(this.#terms.codecs), ptimeMs };
    const audio: AudioDescription = {
      ...own,
      ...advertised,
      direction: 'sendrecv',
      ...(codecs && { formats: formatsFor(codecs) }),
      ...changes,
    };
    this.#offered = this.hooks.describe?.(audio, 'offer') ?? audio;
    return this.#write(this.#offered);
  }

  answer(offer: string): string {
    const far = described(offer);
    const [{ payloadType, codec }] = this.#common(far, this.#terms.codecs);
    const [sound] = formatsFor([codec]);
    const events = far.formats.filter((format) => isEvents(format) && format.clockRateHz === sound.clockRateHz);
    const audio: AudioDescription = {
      ...this.#terms.advertised,
      ...(far.port === 0 && { port: 0, rtcpPort: 1 }),
      ...this.#keys.answer(far),
      formats: [{ ...sound, payloadType }, ...events.slice(0, 1)],
      direction: ANSWERING_DIRECTION[far.direction],
      ptimeMs: this.#terms.ptimeMs ?? PTIME_MS,
      refused: far.refused,
    };
    const own = this.hooks.describe?.(audio, 'answer') ?? audio;
    this.#agree(own, far);
    return this.#write(own);
  }

  accept(answer: string): void {
    const far = described(answer);
    if (!this.#offered) throw new CallError('The far end answered an offer that was never made.');
    if (far.port === 0)
      throw new CallError('The far end refused the audio stream. Try another --codec, or --srtp or --no-srtp.');
    this.#agree(this.#offered, far);
  }

  /** Nothing is sent before this, since media before the answer flows one way only. */
  start(): Promise<void> {
    this.#live = true;
    if (this.#agreed) this.#agree(this.#agreed.own, this.#agreed.far);
    return this.applied;
  }

  /** Stops sending without a word to the far end, and listens on. */
  mute(): Promise<void> {
    this.#live = false;
    if (this.#agreed) this.#agree(this.#agreed.own, this.#agreed.far);
    return this.applied;
  }

  /** Listens for what was offered before any answer says where it comes from (RFC 3264 §5.1). */
  listen(): Promise<void> {
    const { codecs, peerAddress } = this.#terms;
    const [first, ...others] = playable(formatsFor(codecs));
    const remote = { address: peerAddress, port: 0 };
    return this.#session.configure({ remote, formats: [first, ...others], ptimeMs: PTIME_MS, sending: false });
  }

  #write(audio: AudioDescription): string {
    // RFC 3264 §8: the version goes up when, and only when, something has changed.
    if (this.#lastText && writeSdp(audio, this.#origin) !== this.#lastText) this.#origin.version++;
    this.#lastText = writeSdp(audio, this.#origin);
    return this.#lastText;
  }

  #common(far: AudioDescription, codecs: readonly CodecName[]): [PayloadFormat, ...PayloadFormat[]] {
    const [first, ...others] = playable(far.formats).filter(({ codec }) => codecs.includes(codec));
    if (first) return [first, ...others];
    const theirs = far.formats.filter((format) => !isEvents(format)).map(({ encoding }) => encoding.replace(/\W/g, ''));
    throw new CallError(
      `There is no common codec: the far end has ${theirs.join(', ') || 'none'}, and this end ${codecs.join(', ')}. Choose another --codec.`,
    );
  }

  #agree(own: AudioDescription, far: AudioDescription): void {
    const heard = playable(own.formats);
    const [sent, ...others] = this.#common(
      far,
      heard.map(({ codec }) => codec),
    );
    // Each end may number a codec in its own way (RFC 3264 §6.1), and some then use the other's number.
    const all = [sent, ...heard, ...others];
    const formats = all.filter(
      (format, place) => all.findIndex(({ payloadType }) => payloadType === format.payloadType) === place,
    );
    const askedMs = own.ptimeMs === PTIME_MS ? far.ptimeMs : own.ptimeMs;
    const usable = askedMs && PTIMES_MS.includes(askedMs) && !(sent.codec === 'opus' && askedMs === 30);
    const media = {
      formats: [sent, ...formats.slice(1)] as const,
      ptimeMs: usable ? askedMs : PTIME_MS,
      sending: this.#live && receives(far) && (own.direction === 'sendrecv' || own.direction === 'sendonly'),
      eventPayloadType: far.formats.find(
        (format) => isEvents(format) && format.clockRateHz === CODECS[sent.codec].rtpClockHz,
      )?.payloadType,
      // Multiplexing is never agreed to, so an offer of it falls back on the next port (RFC 5761 §5.1.1).
      rtcpPort: far.rtcpPort === far.port ? far.port + 1 : far.rtcpPort,
      peerAddress: this.#terms.peerAddress,
      keys: this.#keys.agreed(own, far),
    };
    this.#agreed = { own, far };
    this.applied = this.applied.then(async () => {
      const agreed = { ...media, remote: await this.#remote(far) };
      this.media = this.hooks.adjust?.(agreed) ?? agreed;
      await this.#session.configure(this.media);
    });
    this.onApplied?.(this.applied);
  }

  async #remote({ address: host, port }: AudioDescription): Promise<Endpoint> {
    // On hold there is no address, but what still comes from the last one is still the far end's.
    if (isWildcard(host) || port === 0) return this.media?.remote ?? { address: this.#terms.peerAddress, port };
    const address = await resolveHost(host);
    if (scopeOf(this.#session.local.address) === 'loopback' && !isThisMachine(address)) {
      throw new CallError(
        `The far end is on loopback, but wants its audio at ${address}. Use this machine's network address in place of loopback.`,
      );
    }
    return { address, port };
  }
}
