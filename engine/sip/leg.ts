// All that happens under one Call-ID, be it a call or a registration. Each has a sip.js core of its own.
import {
  type IncomingMessage,
  IncomingRequestMessage,
  IncomingResponseMessage,
  NonInviteServerTransaction,
  type OutgoingRequestDelegate,
  type OutgoingRequestMessage,
  type SessionDialog,
  type URI,
  type UserAgentCore,
  UserAgentServer,
} from 'sip.js/lib/core/index.js';
import { CallError } from '../errors.ts';
import { hostAndPort } from '../network/host-address.ts';
import { type Content, coreBody, createCore, EXTENSIONS, originalOf, toCore } from './core.ts';
import { Authenticator, type Credentials } from './digest.ts';
import { type Flow, placeOf, UnreachableError } from './flow.ts';
import { headerList, type SipMessage, type SipRequest, type SipResponse } from './message.ts';
import { Wire } from './wire.ts';

export interface MessageExtras {
  /** Whole lines, such as `Event: refer`. */
  readonly headers?: readonly string[];
  readonly content?: Content;
}

/** A request from the far end, which wants a final response. */
export interface Incoming {
  readonly message: SipRequest;
  respond(status: number, extras?: MessageExtras): void;
}

type Answerable = Pick<UserAgentServer, 'message' | 'accept' | 'reject' | 'progress'>;

export function incoming(server: Answerable): Incoming {
  return {
    message: originalOf(server.message) as SipRequest,
    respond: (statusCode, { headers = [], content } = {}) => {
      const options = { statusCode, extraHeaders: [...headers], body: coreBody(content) };
      if (statusCode < 200) server.progress(options);
      else if (statusCode < 300) server.accept(options);
      else server.reject(options);
    },
  };
}

/** Starts one try of a request. `authorisation` gives its credentials, as header lines. */
export type Attempt = (
  delegate: OutgoingRequestDelegate,
  authorisation: (method: string, uri: URI, body?: string) => string[],
) => void;

const MAX_CHALLENGES = 4;

export class Leg {
  readonly callId: string;
  readonly wire: Wire;
  readonly core: UserAgentCore;
  credentials: Credentials | undefined;
  /** The way to the far end has broken. */
  onFailure: ((error: Error) => void) | undefined;
  /** Says that only stragglers are still to come. */
  readonly release: () => void;
  readonly #waiting = new Set<(error: Error) => void>();

  constructor(callId: string, flow: Flow, release: () => void) {
    this.callId = callId;
    this.release = release;
    this.wire = new Wire(flow, (error) => this.fail(error));
    this.core = createCore((text) => this.wire.send(text));
  }

  receive(message: SipMessage, text: string, flow: Flow): void {
    const branch = this.wire.receive(message, text, flow);
    if (!branch) return;
    try {
      const parsed = toCore(message, branch, `sip:${hostAndPort(flow.remote)}`);
      if (parsed instanceof IncomingResponseMessage) this.core.receiveIncomingResponseFromTransport(parsed);
      else if (parsed instanceof IncomingRequestMessage) this.#request(parsed, message);
    } catch (error) {
      // sip.js throws at what it did not foresee, and one peer's message must not end the other calls.
      this.fail(
        new CallError(`A ${message.method} message from the far end could not be handled: ${(error as Error).message}`),
      );
    }
  }

  /** Sends a request, again with credentials if it is challenged, and gives its final response. */
  async transact(attempt: Attempt): Promise<SipResponse> {
    const authenticator = this.credentials && new Authenticator(this.credentials);
    const authorisation = (method: string, uri: URI, body?: string): string[] =>
      authenticator?.headers(method, uri.toRaw(), body) ?? [];
    for (let challenges = 0; ; challenges++) {
      const response = await this.#finalResponse((delegate) => attempt(delegate, authorisation));
      const challenged = response.status === 401 || response.status === 407;
      if (!challenged || challenges === MAX_CHALLENGES || !authenticator?.learn(response)) return response;
    }
  }

  /** The same for any request but an INVITE. `make` is called for each try, which needs the next CSeq. */
  request(make: () => OutgoingRequestMessage): Promise<SipResponse> {
    return this.transact((delegate, authorisation) => {
      const request = make();
      request.extraHeaders.push(...authorisation(request.method, request.ruri, request.body?.body));
      this.core.request(request, delegate);
    });
  }

  fail(error: Error): void {
    this.wire.stop();
    for (const reject of this.#waiting) reject(error);
    this.onFailure?.(error);
  }

  dispose(): void {
    this.onFailure = undefined;
    this.fail(new CallError('The line was closed.'));
    this.core.dispose();
  }

  #finalResponse(start: (delegate: OutgoingRequestDelegate) => void): Promise<SipResponse> {
    return new Promise((resolve, reject) => {
      const settle = ({ message }: { message: IncomingMessage }): void => {
        const response = originalOf(message);
        const { remote, transport } = this.wire.flow;
        this.#waiting.delete(reject);
        if (response?.kind === 'response') resolve(response);
        else
          reject(
            new UnreachableError(
              `No response came from ${placeOf(remote, transport)}. Check the address, and that no firewall blocks it.`,
            ),
          );
      };
      if (this.wire.flow.lost) throw this.wire.flow.lost;
      this.#waiting.add(reject);
      start({ onAccept: settle, onRedirect: settle, onReject: settle });
    });
  }

  #request(request: IncomingRequestMessage, original: SipMessage): void {
    const { core } = this;
    const unsupported = headerList(original, 'Require').filter((tag) => !EXTENSIONS.includes(tag.toLowerCase()));
    if (unsupported.length > 0 && request.method !== 'ACK' && request.method !== 'CANCEL') {
      // RFC 3261 §8.2.2.3
      core.replyStateless(request, { statusCode: 420, extraHeaders: [`Unsupported: ${unsupported.join(', ')}`] });
    } else if (request.method === 'UPDATE' && !core.userAgentServers.has(request.viaBranch)) {
      // sip.js does not know UPDATE (RFC 3311), so it reaches the dialog's delegate by the way that INFO takes.
      const dialog = core.dialogs.get(request.callId + request.toTag + request.fromTag) as SessionDialog | undefined;
      if (!dialog) core.replyStateless(request, { statusCode: 481 });
      // RFC 3261 §12.2.2
      else if (request.cseq <= (dialog.remoteSequenceNumber ?? 0)) core.replyStateless(request, { statusCode: 500 });
      else dialog.delegate?.onInfo?.(new UserAgentServer(NonInviteServerTransaction, core, request));
    } else core.receiveIncomingRequestFromTransport(request);
  }
}
