// An INVITE that waits to be answered (RFC 3261 §13.3).
import type { IncomingInviteRequest } from 'sip.js/lib/core/index.js';
import { CallError } from '../errors.ts';
import type { SipCall } from './call.ts';
import { coreBody } from './core.ts';
import { incoming, type Leg } from './leg.ts';
import { headerList, type SipRequest } from './message.ts';

export class Ringing {
  readonly leg: Leg;
  readonly invite: SipRequest;
  readonly #server: IncomingInviteRequest;
  readonly #settled = new AbortController();

  constructor(leg: Leg, server: IncomingInviteRequest) {
    this.leg = leg;
    this.invite = incoming(server).message;
    this.#server = server;
    server.delegate = { onCancel: () => this.refuse(487) };
    leg.onFailure = () => this.refuse(480);
    server.trying();
  }

  /** Aborts once the INVITE has had its final response. */
  get settled(): AbortSignal {
    return this.#settled.signal;
  }

  ring(): void {
    // A caller that requires reliable provisional responses may be sent no other kind (RFC 3262 §3).
    if (!this.settled.aborted && !headerList(this.invite, 'Require').includes('100rel'))
      this.#server.progress({ statusCode: 180 });
  }

  refuse(statusCode: number, extraHeaders: readonly string[] = []): void {
    if (this.settled.aborted) return;
    this.#settled.abort(new CallError('The far end gave up before its call was answered.'));
    this.#server.reject({ statusCode, extraHeaders: [...extraHeaders] });
    this.leg.release();
  }

  /** Throws a CallError if the call is gone, or has to be refused. */
  answer(call: SipCall): void {
    this.settled.throwIfAborted();
    const refused = call.negotiate({
      message: this.invite,
      respond: (statusCode, { headers = [], content } = {}) => {
        if (statusCode >= 300) return this.refuse(statusCode, headers);
        this.#settled.abort();
        call.join(
          this.#server.accept({ statusCode, extraHeaders: [...headers], body: coreBody(content) }).session,
          this.invite,
        );
      },
    });
    if (refused) throw refused;
  }
}
