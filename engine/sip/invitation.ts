// One INVITE to one server, from the first try to its final response (RFC 3261 §13.2).
import { randomBytes } from 'node:crypto';
import type {
  AckableIncomingResponseWithSession,
  OutgoingInviteRequest,
  PrackableIncomingResponseWithSession,
  SessionDialog,
} from 'sip.js/lib/core/index.js';
import { briefly, type SipCall } from './call.ts';
import { coreBody, coreUri, originalOf, refreshTarget, sdpContent } from './core.ts';
import { header, headerList, type SipResponse, sdpIn } from './message.ts';

export interface InviteDetails {
  readonly uri: string;
  readonly to: string;
  readonly from: string;
  readonly displayName?: string;
  readonly headers: readonly string[];
  /** Leave the offer to the far end. */
  readonly lateOffer?: boolean;
}

export class Invitation {
  readonly #call: SipCall;
  readonly #details: InviteDetails;
  readonly #fromTag = randomBytes(8).toString('hex');
  /** The early dialogs whose offer and answer are complete, through a reliable provisional response. */
  readonly #settled = new Set<string>();
  #cseq = 0;
  #current: OutgoingInviteRequest | undefined;
  #confirmed = false;
  #abandoned: { readonly reason: unknown } | undefined;
  #giveUp: (reason: unknown) => void = () => {};

  constructor(call: SipCall, details: InviteDetails) {
    this.#call = call;
    this.#details = details;
  }

  /** Gives the final response. If the signal comes first, it cancels the call and rejects with the signal's reason. */
  async send(signal: AbortSignal): Promise<SipResponse> {
    signal.throwIfAborted();
    const abandon = (): void => this.#abandon(signal.reason);
    signal.addEventListener('abort', abandon);
    const outcome = this.#tries();
    try {
      return await new Promise((resolve, reject) => {
        this.#giveUp = reject;
        outcome.then(resolve, reject);
      });
    } catch (error) {
      await briefly(outcome);
      await this.#call.bye();
      throw error;
    } finally {
      signal.removeEventListener('abort', abandon);
    }
  }

  #abandon(reason: unknown): void {
    if (this.#abandoned) return;
    this.#abandoned = { reason };
    // sip.js holds a CANCEL back until there is a provisional response (RFC 3261 §9.1).
    this.#current?.cancel();
    this.#giveUp(reason);
  }

  async #tries(): Promise<SipResponse> {
    const { leg, negotiator, timer } = this.#call;
    const { uri, to, from, displayName = '', headers, lateOffer } = this.#details;
    const offer = lateOffer ? undefined : negotiator.offer();
    const target = coreUri(uri);
    const response = await leg.transact((delegate, authorisation) => {
      if (this.#abandoned) throw this.#abandoned.reason;
      const credentials = authorisation('INVITE', target, offer);
      const options = { callId: leg.callId, cseq: ++this.#cseq, fromTag: this.#fromTag, fromDisplayName: displayName };
      const lines = [...headers, ...credentials, ...timer.requestHeaders()];
      const request = leg.core.makeOutgoingRequestMessage(
        'INVITE',
        target,
        coreUri(from),
        coreUri(to),
        options,
        lines,
        coreBody(sdpContent(offer)),
      );
      this.#current = leg.core.invite(request, {
        ...delegate,
        onProgress: (progress) => this.#progress(progress),
        onAccept: (accepted) => {
          this.#accept(accepted, credentials);
          delegate.onAccept?.(accepted);
        },
      });
    });
    return !this.#abandoned && timer.responded(response) ? this.#tries() : response;
  }

  /** An answer here opens early media. An offer counts only if it is sent reliably (RFC 3262 §5). */
  #progress({ message, session }: PrackableIncomingResponseWithSession): void {
    const response = originalOf(message) as SipResponse;
    const sequence = headerList(response, 'Require').includes('100rel') && header(response, 'RSeq');
    const described = sdpIn(response) !== undefined && (sequence || !this.#details.lateOffer);
    this.#call.join(session, response);
    const answer = described ? this.#settle(response, session.id) : undefined;
    if (!sequence) return;
    if (described) this.#settled.add(session.id);
    const extras = { headers: [`RAck: ${sequence} ${response.cseq} INVITE`], content: sdpContent(answer) };
    // If the PRACK fails, so does the INVITE, which says why.
    this.#call.request('PRACK', extras).catch(() => {});
  }

  #accept({ message, session, ack }: AckableIncomingResponseWithSession, credentials: string[]): void {
    const response = originalOf(message) as SipResponse;
    const dialog = session as SessionDialog;
    const unwanted = this.#confirmed || this.#call.over;
    this.#confirmed = true;
    this.#current = undefined;
    refreshTarget(session, response);
    if (!unwanted) this.#call.join(session, response);
    const answer = unwanted ? undefined : this.#settle(response, session.id);
    ack({ extraHeaders: credentials, body: coreBody(sdpContent(answer)) });
    // Another fork answered too, or the answer crossed the CANCEL (RFC 3261 §13.2.2.4).
    if (unwanted) this.#call.request('BYE', {}, dialog).catch(() => {});
  }

  #settle(response: SipResponse, dialogId: string): string | undefined {
    if (this.#settled.has(dialogId) || this.#abandoned) return undefined;
    try {
      return this.#call.settle(response, !this.#details.lateOffer);
    } catch (error) {
      this.#abandon(error);
      return undefined;
    }
  }
}
