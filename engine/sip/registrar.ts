// A registrar for a bench: it knows one phone, the last to register (RFC 3261 §10.3).
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { hostNow } from '../../native/clock.ts';
import { NS_PER_S } from '../time.ts';
import { type Credentials, digestFields, digestResponse } from './digest.ts';
import type { Flow } from './flow.ts';
import type { Incoming } from './leg.ts';
import { header, headerList, parameter, type SipRequest, uriIn } from './message.ts';
import { readSipUri } from './uri.ts';

export interface Binding {
  readonly addressOfRecord: string;
  readonly contact: string;
  /** The way that the phone came, which also leads back through any NAT. */
  readonly flow: Flow;
  readonly userAgent: string | undefined;
}

/** Short, so that a phone finds the next run's registrar soon. */
const LONGEST_S = 60;

export class Registrar {
  readonly #credentials: Credentials | undefined;
  readonly #nonce = randomBytes(16).toString('hex');
  readonly #news = new EventEmitter().setMaxListeners(0);
  #phone: { readonly binding: Binding; readonly untilNs: number } | undefined;

  /** Without credentials it takes any phone. */
  constructor(credentials: Credentials | undefined) {
    this.#credentials = credentials;
  }

  receive({ message, respond }: Incoming, flow: Flow): void {
    if (!this.#authentic(message)) {
      respond(401, { headers: [`WWW-Authenticate: Digest realm="turnscope", nonce="${this.#nonce}", qop="auth"`] });
      return;
    }
    const addressOfRecord = uriIn(header(message, 'To') ?? '');
    const headers = headerList(message, 'Contact').flatMap((value) => {
      const contact = uriIn(value);
      const expiresS = Math.min(
        LONGEST_S,
        Number(parameter(value, 'expires') ?? header(message, 'Expires') ?? LONGEST_S),
      );
      if (expiresS > 0 && readSipUri(contact)) {
        const binding = { addressOfRecord, contact, flow, userAgent: header(message, 'User-Agent') };
        this.#phone = { binding, untilNs: hostNow() + expiresS * NS_PER_S };
        return `Contact: <${contact}>;expires=${expiresS}`;
      }
      if (contact === '*' || contact === this.#phone?.binding.contact) this.#phone = undefined;
      return [];
    });
    respond(200, { headers });
    this.#news.emit('change');
  }

  /** Waits until a phone is registered. */
  async phone(signal: AbortSignal): Promise<Binding> {
    while (!this.#phone || this.#phone.untilNs < hostNow()) await once(this.#news, 'change', { signal });
    return this.#phone.binding;
  }

  #authentic(request: SipRequest): boolean {
    if (!this.#credentials) return true;
    const fields = digestFields(header(request, 'Authorization') ?? '');
    const own = { ...fields, username: this.#credentials.user, nonce: this.#nonce };
    const expected = Buffer.from(digestResponse(own, this.#credentials.password, request.method, request.body));
    const given = Buffer.from(fields.response ?? '');
    return given.length === expected.length && timingSafeEqual(given, expected);
  }
}
