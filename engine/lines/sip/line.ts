import { setTimeout as sleep } from 'node:timers/promises';
import { CallError } from '../../errors.ts';
import { KEY_PRESS_MS } from '../../rtp/key-presses.ts';
import { RtpSession, type SessionOptions } from '../../rtp/session.ts';
import { type CallHooks, SipCall } from '../../sip/call.ts';
import type { Leg } from '../../sip/leg.ts';
import type { SipResponse } from '../../sip/message.ts';
import { blankSecrets, type KnownSecrets } from '../../sip/secrets.ts';
import { isEncrypted } from '../../sip/uri.ts';
import type { WireHooks } from '../../sip/wire.ts';
import type { Ns } from '../../time.ts';
import type { LineContext, Playback } from '../line.ts';
import type { RtpLine } from '../rtp/line.ts';
import { type Codecs, type MediaHooks, Negotiation, type OfferChanges } from './negotiation.ts';
import type { SipOptions } from './options.ts';

/** What all the calls of a dialer or listener share. */
export interface LineSetup {
  readonly codecs: Codecs;
  readonly session: SessionOptions;
  readonly sip: SipOptions;
  readonly secrets?: KnownSecrets;
}

/** Ways for one call to depart from the usual. */
export interface CallBehaviour extends WireHooks, CallHooks, MediaHooks {
  /** In place of the dialer's or listener's. */
  readonly codecs?: Codecs;
  /** A caller leaves the offer to the far end. */
  readonly lateOffer?: boolean;
  /** A listener rings for this long before it answers. */
  readonly ringMs?: number;
  /** Further lines for a caller's INVITE. */
  readonly headers?: readonly string[];
  readonly ssrc?: number;
  /** The media goes on for this long after the call has ended. */
  readonly lingerMs?: number;
  /** Gets the line before the call is made or answered. */
  opened?(line: SipLine): void | Promise<void>;
  /** Gives a status with which a listener refuses the call, if it is to. */
  refusal?(): number | undefined;
}

const KEY_GAP_MS = 140;
const COMMA_MS = 1000;

export function record(leg: Leg, { clock, recorder }: LineContext, secrets?: KnownSecrets): void {
  leg.wire.observe(({ atNs, direction, flow: { local, remote, transport }, text }) => {
    const [source, destination] = direction === 'sent' ? [local, remote] : [remote, local];
    const payload = Buffer.from(blankSecrets(text, secrets));
    recorder.packet({
      atNs: clock.fromHost(atNs),
      direction,
      transport: transport === 'udp' ? 'udp' : 'tcp',
      source,
      destination,
      payload,
    });
  });
}

/** A SIP call and its audio, from either end. */
export class SipLine implements RtpLine {
  readonly session: RtpSession;
  readonly call: SipCall;
  readonly negotiation: Negotiation;
  readonly #context: LineContext;
  readonly #lingerMs: number | undefined;
  #closed: Promise<void> | undefined;

  /** Opens the media. The call itself is still to be made or answered. */
  static async open(leg: Leg, context: LineContext, setup: LineSetup, behaviour: CallBehaviour): Promise<SipLine> {
    // A CANCEL or a repeat can come while the ports open.
    leg.wire.hooks = behaviour;
    const { local, remote, transport } = leg.wire.flow;
    const { rtpPorts, stun, publicAddress, ptimeMs, srtp = isEncrypted(transport) || undefined } = setup.sip;
    const session = await RtpSession.openPair(local.address, rtpPorts, context, {
      ...setup.session,
      ssrc: behaviour.ssrc,
    });
    try {
      const seen = await session.seenFrom(publicAddress ? undefined : stun);
      const advertised = { ...seen, address: publicAddress ?? seen.address };
      if (advertised.address !== local.address) leg.wire.seenAs = { address: advertised.address, ...leg.wire.seenAs };
      const terms = {
        codecs: behaviour.codecs ?? setup.codecs,
        srtp,
        ptimeMs,
        advertised,
        peerAddress: remote.address,
      };
      record(leg, context, setup.secrets);
      const line = new SipLine(leg, session, new Negotiation(session, terms, behaviour), context, behaviour);
      await behaviour.opened?.(line);
      return line;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  private constructor(
    leg: Leg,
    session: RtpSession,
    negotiation: Negotiation,
    context: LineContext,
    behaviour: CallBehaviour,
  ) {
    this.session = session;
    this.negotiation = negotiation;
    this.#context = context;
    this.#lingerMs = behaviour.lingerMs;
    this.call = new SipCall(leg, negotiation, behaviour);
    this.call.onEnded = (by, reason) => this.#end(by, reason);
    negotiation.onApplied = (outcome) => outcome.catch((error: Error) => this.#end('failure', error.message));
  }

  get sampleRateHz(): number {
    return this.session.sampleRateHz;
  }

  /** Marks the call as answered, and starts to send. */
  start(): Promise<void> {
    const { clock, recorder } = this.#context;
    recorder.event({ type: 'answered', at_ns: clock.now() });
    return this.negotiation.start();
  }

  play(samples: Int16Array, atNs?: Ns): Playback {
    return this.session.play(samples, atNs);
  }

  /** Sends a re-INVITE with these changes, or with no SDP at all, and waits until the media follows what was agreed. */
  async reinvite(changes: OfferChanges | 'no-sdp' = {}): Promise<SipResponse> {
    const response = await this.call.reinvite(changes === 'no-sdp' ? undefined : this.negotiation.offer(changes));
    await this.negotiation.applied;
    return response;
  }

  /** Sends a key in an INFO request. */
  signalKey(key: string): Promise<SipResponse> {
    return this.call.request('INFO', {
      content: { type: 'application/dtmf-relay', text: `Signal=${key}\r\nDuration=${KEY_PRESS_MS}\r\n` },
    });
  }

  /** Presses keys, as RTP events (RFC 4733) where the far end takes them, and else by INFO. A comma waits a second. */
  async press(keys: string, signal: AbortSignal): Promise<void> {
    for (const key of keys.toUpperCase()) {
      if (key !== ',' && !this.session.sender.press(key) && (await this.signalKey(key)).status >= 300) {
        throw new CallError('The far end takes key presses neither as RTP events nor by INFO. Leave out --dtmf.');
      }
      await sleep(key === ',' ? COMMA_MS : KEY_PRESS_MS + KEY_GAP_MS, undefined, { signal });
    }
  }

  hangUp(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  async #close(): Promise<void> {
    if (this.#lingerMs) await Promise.all([this.call.bye(), sleep(this.#lingerMs)]);
    // The media stops first, so that none follows the BYE.
    await this.session.close();
    await this.call.bye();
    this.call.leg.wire.observe(() => {});
  }

  #end(by: 'agent' | 'failure', reason: string): void {
    if (this.#closed) return;
    void this.hangUp();
    this.#context.ended(by, reason);
  }
}
