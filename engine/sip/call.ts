// A call from either end, once it has a dialog (RFC 3261 §12 to §15).
import { setTimeout as sleep } from 'node:timers/promises';
import type { OutgoingInviteRequestDelegate, Session, SessionDialog } from 'sip.js/lib/core/index.js';
import { CallError } from '../errors.ts';
import { coreBody, originalOf, refreshTarget, sdpContent } from './core.ts';
import { type Incoming, incoming, type Leg, type MessageExtras } from './leg.ts';
import { headerList, type SipMessage, type SipResponse, sdpIn } from './message.ts';
import { SessionTimer, type TimerSettings } from './session-timer.ts';

/** One end of offer and answer (RFC 3264). `answer` and `accept` throw a CallError where there is no common ground. */
export interface Negotiator {
  offer(): string;
  answer(offer: string): string;
  accept(answer: string): void;
}

export interface CallHooks {
  readonly sessionTimer?: TimerSettings;
  /** Sees each request inside the dialog first, and says whether it has dealt with it. */
  onRequest?(request: Incoming): boolean;
}

/** Time for a BYE to be sent three times. */
export const GOODBYE_MS = 2000;

/** Waits for the work, well or badly done, but no longer than a goodbye may take. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  const done = new AbortController();
  await Promise.race([work, sleep(GOODBYE_MS, undefined, { signal: done.signal })]).catch(() => {});
  done.abort();
}

export class SipCall {
  readonly leg: Leg;
  readonly negotiator: Negotiator;
  readonly timer: SessionTimer;
  onRequest: CallHooks['onRequest'];
  /** The call ended other than by `bye`. */
  onEnded: ((by: 'agent' | 'failure', reason: string) => void) | undefined;
  /** Resolves once no 2xx of this end's waits for its ACK. */
  acknowledged: Promise<void> = Promise.resolve();
  #onAck: ((ack: SipMessage | undefined) => void) | undefined;
  #dialog: SessionDialog | undefined;
  #peerUpdates = false;
  #placedHere = false;
  #over = false;
  #goodbye: Promise<void> | undefined;

  constructor(leg: Leg, negotiator: Negotiator, hooks: CallHooks) {
    this.leg = leg;
    this.negotiator = negotiator;
    this.onRequest = hooks.onRequest;
    this.timer = new SessionTimer(hooks.sessionTimer ?? {}, (duty) =>
      duty === 'refresh' ? void this.#refresh() : this.#fail('The far end did not refresh the session in time.'),
    );
  }

  get over(): boolean {
    return this.#over;
  }

  /** Takes on a dialog, early or confirmed, and the far end's message that made it. */
  join(session: Session, greeting: SipMessage): void {
    const take = (server: Parameters<typeof incoming>[0]): void => this.#receive(incoming(server));
    this.#dialog = session as SessionDialog;
    this.#placedHere = greeting.kind === 'response';
    this.#peerUpdates = headerList(greeting, 'Allow').includes('UPDATE');
    this.leg.onFailure = (error) => this.#fail(error.message);
    session.delegate = {
      onAck: ({ message }) => this.#onAck?.(originalOf(message)),
      onAckTimeout: () =>
        this.#fail('The far end never acknowledged the answer. Check --public-address and any firewall.'),
      onBye: take,
      onInfo: take,
      onInvite: take,
      onNotify: take,
      onRefer: take,
    };
  }

  /** Sends any request but an INVITE inside the dialog, such as INFO, REFER or NOTIFY. */
  request(
    method: string,
    { headers = [], content }: MessageExtras = {},
    session = this.#session,
  ): Promise<SipResponse> {
    return this.leg.request(() =>
      session.createOutgoingRequestMessage(method, { extraHeaders: [...headers], body: coreBody(content) }),
    );
  }

  /** Sends a re-INVITE. With no offer the far end makes one. It rejects if an SDP that comes back cannot be used. */
  async reinvite(offer: string | undefined): Promise<SipResponse> {
    await briefly(this.acknowledged);
    const session = this.#session;
    let trouble: unknown;
    const response = await this.leg.transact((delegate, authorisation) => {
      const body = coreBody(sdpContent(offer));
      const credentials = authorisation('INVITE', session.remoteTarget, offer);
      const onAccept: OutgoingInviteRequestDelegate['onAccept'] = (accepted) => {
        const ok = originalOf(accepted.message) as SipResponse;
        let answer: string | undefined;
        refreshTarget(session, ok);
        try {
          answer = this.settle(ok, offer !== undefined);
        } catch (error) {
          trouble = error;
        }
        accepted.ack({ extraHeaders: credentials, body: coreBody(sdpContent(answer)) });
        delegate.onAccept?.(accepted);
      };
      session.invite(
        { ...delegate, onAccept },
        { extraHeaders: [...credentials, ...this.timer.requestHeaders()], body },
      );
    });
    if (trouble) throw trouble;
    return !this.#over && this.timer.responded(response) ? this.reinvite(offer) : response;
  }

  /** Takes the SDP that must be in a message: an answer if this end `offered`, or else an offer, which it answers. */
  settle(message: SipMessage | undefined, offered: boolean): string | undefined {
    const sdp = message && sdpIn(message);
    if (sdp === undefined)
      throw new CallError('The far end did not describe its audio (no SDP). Check that it is a voice endpoint.');
    if (!offered) return this.negotiator.answer(sdp);
    this.negotiator.accept(sdp);
    return undefined;
  }

  /** Answers an INVITE or UPDATE. If it has to refuse, it says why. */
  negotiate({ message, respond }: Incoming): CallError | undefined {
    const offer = sdpIn(message);
    const objection = this.timer.objection(message);
    if (objection) {
      respond(422, { headers: objection });
      return new CallError('The far end asked for too short a session timer.');
    }
    let sdp: string | undefined;
    try {
      if (offer !== undefined) sdp = this.negotiator.answer(offer);
      else if (message.method === 'INVITE') sdp = this.negotiator.offer();
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      respond(488);
      return error;
    }
    if (message.method === 'INVITE') this.#awaitAck(offer === undefined);
    else refreshTarget(this.#session, message);
    respond(200, { headers: this.timer.agree(message), content: sdpContent(sdp) });
    return undefined;
  }

  /** Ends the call, and waits briefly for the far end to agree. It is safe to call at any time, and twice. */
  bye(): Promise<void> {
    if (this.#over) return this.#goodbye ?? Promise.resolve();
    this.#finish();
    const session = this.#dialog;
    // RFC 3261 §15: no BYE before the ACK.
    this.#goodbye = briefly(this.acknowledged).then(() =>
      session && !session.early ? briefly(this.request('BYE')) : undefined,
    );
    return this.#goodbye;
  }

  get #session(): SessionDialog {
    if (!this.#dialog) throw new Error('The call has no dialog yet');
    return this.#dialog;
  }

  #awaitAck(carriesAnswer: boolean): void {
    this.acknowledged = new Promise((resolve) => {
      this.#onAck = (ack) => {
        this.#onAck = undefined;
        resolve();
        try {
          if (carriesAnswer && !this.#over) this.settle(ack, true);
        } catch (error) {
          this.#fail((error as Error).message);
        }
      };
    });
  }

  #receive(request: Incoming): void {
    if (this.onRequest?.(request)) return;
    const { method } = request.message;
    if (method === 'BYE') {
      request.respond(200);
      if (this.#over) return;
      this.#finish();
      this.onEnded?.('agent', 'The far end hung up.');
    } else if (this.#over) request.respond(481);
    else if (method === 'INVITE' || method === 'UPDATE') this.negotiate(request);
    // A transfer would be a call to someone whom the user did not name.
    else request.respond(method === 'REFER' ? 603 : 200);
  }

  async #refresh(): Promise<void> {
    try {
      const response = this.#peerUpdates
        ? await this.request('UPDATE', { headers: this.timer.requestHeaders() })
        : await this.reinvite(this.negotiator.offer());
      if (this.#over) return;
      // RFC 4028 §10
      if (response.status === 408 || response.status === 481) throw new CallError(`It answered ${response.status}.`);
      if (response.status < 300) refreshTarget(this.#session, response);
      if (response.status === 491) this.timer.retry(this.#placedHere);
      else if (this.#peerUpdates && this.timer.responded(response)) await this.#refresh();
    } catch (error) {
      this.#fail(`The far end no longer knows the call. ${(error as Error).message}`);
    }
  }

  #fail(reason: string): void {
    if (this.#over) return;
    void this.bye();
    this.#onAck?.(undefined);
    this.onEnded?.('failure', reason);
  }

  #finish(): void {
    this.#over = true;
    this.timer.stop();
    this.leg.release();
  }
}
