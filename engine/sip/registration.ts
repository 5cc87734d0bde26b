// Keeps an address registered (RFC 3261 §10.2).
import { randomBytes } from 'node:crypto';
import { briefly } from './call.ts';
import { coreUri } from './core.ts';
import type { Leg } from './leg.ts';
import { header, headerList, parameter, type SipResponse, uriIn } from './message.ts';
import { refusal } from './refusals.ts';
import { KEEP_ALIVE } from './wire.ts';

const EXPIRES_S = 300;
/** Under the 30 s for which many NATs hold a UDP mapping. */
const KEEP_ALIVE_MS = 20_000;

export class Registration {
  readonly leg: Leg;
  /** The registration could not be kept up. */
  onLost: ((error: Error) => void) | undefined;
  readonly #addressOfRecord: string;
  readonly #registrar: string;
  readonly #fromTag = randomBytes(8).toString('hex');
  #cseq = 0;
  #contact: string | undefined;
  #refresh: NodeJS.Timeout | undefined;
  #keepAlive: NodeJS.Timeout | undefined;

  constructor(leg: Leg, addressOfRecord: string, registrar: string) {
    this.leg = leg;
    this.#addressOfRecord = addressOfRecord;
    this.#registrar = registrar;
  }

  async start(): Promise<void> {
    await this.#register(EXPIRES_S);
    const { flow } = this.leg.wire;
    this.leg.onFailure = (error) => this.#lose(error);
    this.#keepAlive = setInterval(() => flow.send(KEEP_ALIVE), KEEP_ALIVE_MS).unref();
  }

  /** Removes this end's binding, and no other. */
  async stop(): Promise<void> {
    this.onLost = undefined;
    this.#stopTimers();
    if (this.#contact) await briefly(this.#send(() => [`Contact: <${this.#contact}>`, 'Expires: 0']));
    this.leg.release();
  }

  async #register(expiresS: number): Promise<void> {
    const { wire, credentials } = this.leg;
    let contact = '';
    const response = await this.#send(() => {
      contact = wire.contact;
      const replaced = this.#contact && this.#contact !== contact ? [`Contact: <${this.#contact}>;expires=0`] : [];
      return [`Contact: <${contact}>`, ...replaced, `Expires: ${expiresS}`];
    });
    const leastS = Number(header(response, 'Min-Expires'));
    if (response.status === 423 && leastS > expiresS && expiresS === EXPIRES_S) return this.#register(leastS);
    if (response.status >= 300) throw refusal('The registration', response, credentials?.user);
    const first = this.#contact === undefined;
    this.#contact = contact;
    // The response has shown that a NAT lies between (RFC 3581).
    if (first && wire.contact !== contact) return this.#register(expiresS);
    const binding = headerList(response, 'Contact').find((value) => uriIn(value) === contact);
    const grantedS = Number(parameter(binding, 'expires') ?? header(response, 'Expires')) || expiresS;
    const again = (): void => void this.#register(expiresS).catch((error) => this.#lose(error));
    this.#refresh = setTimeout(again, Math.max(1, Math.min(grantedS, EXPIRES_S)) * 500).unref();
  }

  #send(lines: () => string[]): Promise<SipResponse> {
    const { core, callId } = this.leg;
    const [own, registrar] = [coreUri(this.#addressOfRecord), coreUri(this.#registrar)];
    return this.leg.request(() => {
      const options = { callId, cseq: ++this.#cseq, fromTag: this.#fromTag, optionTags: ['path'] };
      return core.makeOutgoingRequestMessage('REGISTER', registrar, own, own, options, lines());
    });
  }

  #lose(error: Error): void {
    this.#stopTimers();
    this.#contact = undefined;
    this.onLost?.(error);
  }

  #stopTimers(): void {
    clearTimeout(this.#refresh);
    clearInterval(this.#keepAlive);
  }
}
