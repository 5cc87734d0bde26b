// The sockets and connections that calls share, and the sorting of messages by Call-ID.
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Endpoint } from '../lines/line.ts';
import { localAddressToward } from '../network/host-address.ts';
import { type ConnectionSetting, connect, serve } from './connections.ts';
import { type Flow, placeOf, type TlsIdentity, UnreachableError } from './flow.ts';
import { Leg } from './leg.ts';
import type { Hop } from './locate.ts';
import { parseSipMessage } from './message.ts';
import { TRANSACTION_MS } from './retransmitter.ts';
import { openUdpPort, type UdpPort } from './udp-port.ts';

/** Strangers' requests are dropped past this many Call-IDs. */
const MAX_LEGS = 10_000;
const PORT_TRIES = 10;

export class SipStack {
  /** Sets up the leg of a request with a new Call-ID, before it gets that request. */
  onLeg: ((leg: Leg) => void) | undefined;
  readonly #closing = new AbortController();
  readonly #setting: ConnectionSetting;
  readonly #legs = new Map<string, Leg>();
  readonly #lingering = new Map<Leg, NodeJS.Timeout>();
  readonly #ports = new Map<string, Promise<UdpPort>>();
  readonly #connections = new Map<string, Promise<Flow>>();
  readonly #connectionKeys = new WeakMap<Flow, string>();

  constructor(identity: TlsIdentity = {}) {
    const events = { message: this.#message.bind(this), dropped: this.#dropped.bind(this) };
    this.#setting = { events, identity, closing: this.#closing.signal };
    setMaxListeners(0, this.#closing.signal);
  }

  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** Without TLS it takes UDP and TCP on one port, as RFC 3261 §18.2.1 asks. */
  async listen(bind: Endpoint, secure: boolean): Promise<Endpoint> {
    if (secure) return serve(bind, 'tls', this.#setting);
    for (let tries = 1; ; tries++) {
      const { local } = await openUdpPort(bind, this.#setting.events, this.#closing.signal);
      try {
        return await serve(local, 'tcp', this.#setting);
      } catch (error) {
        if (bind.port !== 0 || tries === PORT_TRIES) throw error;
      }
    }
  }

  async flowTo(hop: Hop): Promise<Flow> {
    this.#closing.signal.throwIfAborted();
    if (hop.transport !== 'udp') return this.#connectionTo(hop);
    const remote = { address: hop.address, port: hop.port };
    const address = await localAddressToward(remote).catch((error) =>
      Promise.reject(new UnreachableError(error.message)),
    );
    const port = this.#ports.getOrInsertComputed(address, () =>
      openUdpPort({ address, port: 0 }, this.#setting.events, this.#closing.signal),
    );
    return (await port).toward(remote);
  }

  openLeg(flow: Flow, callId: string = randomUUID()): Leg {
    const leg = new Leg(callId, flow, () => this.#linger(leg));
    this.#legs.set(callId, leg);
    return leg;
  }

  /** Keeps a leg that a stranger's request opened, until it is released. */
  keep(leg: Leg): void {
    clearTimeout(this.#lingering.get(leg));
  }

  close(): void {
    for (const leg of this.#legs.values()) this.#forget(leg);
    this.#closing.abort();
  }

  #connectionTo(hop: Hop): Promise<Flow> {
    const key = `${placeOf(hop, hop.transport)} ${hop.host}${hop.path}`;
    const known = this.#connections.get(key);
    if (known) return known;
    const connection = connect(hop, this.#setting);
    this.#connections.set(key, connection);
    connection.then(
      (flow) => this.#connectionKeys.set(flow, key),
      () => this.#connections.delete(key),
    );
    return connection;
  }

  #message(bytes: Buffer, flow: Flow): void {
    const text = bytes.toString();
    const message = parseSipMessage(text);
    if (!message || this.#closing.signal.aborted) return;
    let leg = this.#legs.get(message.callId);
    if (!leg && message.kind === 'request' && this.#legs.size < MAX_LEGS) {
      leg = this.openLeg(flow, message.callId);
      leg.release();
      this.onLeg?.(leg);
    }
    leg?.receive(message, text, flow);
  }

  #dropped(flow: Flow, error: UnreachableError): void {
    this.#connections.delete(this.#connectionKeys.get(flow) ?? '');
    for (const leg of this.#legs.values()) if (leg.wire.flow === flow) leg.fail(error);
  }

  #linger(leg: Leg): void {
    this.keep(leg);
    if (this.#legs.get(leg.callId) === leg)
      this.#lingering.set(
        leg,
        setTimeout(() => this.#forget(leg), TRANSACTION_MS),
      );
  }

  #forget(leg: Leg): void {
    this.keep(leg);
    this.#lingering.delete(leg);
    this.#legs.delete(leg.callId);
    leg.dispose();
  }
}
