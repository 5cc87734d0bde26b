// The layer between sip.js and the network, for one Call-ID: real addresses, routing and retransmission.
import { randomBytes } from 'node:crypto';
import { type HostNs, hostNow } from '../../native/clock.ts';
import type { Endpoint } from '../lines/line.ts';
import { hostAndPort, numericAddress, scopeOf } from '../network/host-address.ts';
import { ALLOWED_METHODS } from './core.ts';
import { type Flow, unreachable } from './flow.ts';
import {
  branchOf,
  formatSipMessage,
  type Header,
  header,
  headerList,
  named,
  parameter,
  parseSipMessage,
  type SipMessage,
  type SipRequest,
  type SipResponse,
  uriIn,
} from './message.ts';
import { Retransmitter, T1_MS } from './retransmitter.ts';
import { refusalOf } from './udp-port.ts';
import { DEFAULT_PORTS, readSipUri } from './uri.ts';

/** A message as it crossed the wire. */
export interface Crossing {
  readonly atNs: HostNs;
  readonly direction: 'sent' | 'received';
  readonly flow: Flow;
  readonly text: string;
}

export interface WireHooks {
  /** Gives the text to send in a message's place, or undefined to lose it. */
  outgoing?(message: SipMessage): string | undefined;
  /** Says whether to act as if a message had been lost on its way here. It is recorded all the same. */
  ignores?(message: SipMessage): boolean;
}

export const KEEP_ALIVE = '\r\n\r\n';
const TARGET_REFRESHES = ['INVITE', 'UPDATE', 'REFER', 'NOTIFY'];
const MAX_BACKLOG = 32;

const without = (headers: readonly Header[], ...names: string[]): Header[] =>
  headers.filter((one) => !names.some((name) => named(one, name)));

export class Wire {
  flow: Flow;
  hooks: WireHooks = {};
  /** The user part of this end's Contact. */
  user = 'turnscope';
  scheme: 'sip' | 'sips' = 'sip';
  /** Every request takes `flow`, as it must with an outbound proxy. */
  pinned = false;
  /** This end's address from outside: as set, and then as the far end reports it (RFC 3581). */
  seenAs: Partial<Endpoint> = {};
  /** sip.js draws branches from only ten million. */
  readonly #branchSuffix = `.${randomBytes(8).toString('hex')}`;
  readonly #retransmitter = new Retransmitter();
  readonly #requests = new Map<string, { readonly request: SipRequest; readonly flow: Flow }>();
  readonly #backlog: Crossing[] = [];
  #observer = (crossing: Crossing): void => void (this.#backlog.length < MAX_BACKLOG && this.#backlog.push(crossing));
  readonly #failed: (error: Error) => void;

  constructor(flow: Flow, failed: (error: Error) => void) {
    this.flow = flow;
    this.#failed = failed;
  }

  get contact(): string {
    const { transport, local } = this.flow;
    const suffix = transport === 'udp' ? '' : `;transport=${transport === 'wss' ? 'ws' : transport}`;
    return `${this.scheme}:${this.user}@${hostAndPort({ ...local, ...this.seenAs })}${suffix}`;
  }

  /** The first observer also gets what crossed before it came. */
  observe(observer: (crossing: Crossing) => void): void {
    this.#observer = observer;
    for (const crossing of this.#backlog.splice(0)) observer(crossing);
  }

  /** Takes a message from sip.js. */
  send(text: string): void {
    const draft = parseSipMessage(text);
    if (!draft) throw new Error('sip.js wrote a message that is not SIP');
    const [message, flow] = draft.kind === 'request' ? this.#request(draft) : this.#response(draft);
    this.#transmit(message, flow);
    if (flow.transport !== 'udp') return;
    this.#retransmitter.sent(message, () => {
      this.#transmit(message, flow);
      if (message.kind === 'request' && message.method !== 'ACK') void this.#probe(flow);
    });
  }

  /** Takes a message from the network, and gives the branch by which sip.js knows it, unless it is to be ignored. */
  receive(message: SipMessage, text: string, flow: Flow): string | undefined {
    this.#observer({ atNs: hostNow(), direction: 'received', flow, text });
    if (this.hooks.ignores?.(message)) return undefined;
    this.#retransmitter.received(message);
    const branch = branchOf(message);
    if (message.kind === 'request') {
      this.#requests.set(`${branch} ${message.method}`, { request: message, flow });
      return branch;
    }
    const [via] = headerList(message, 'Via');
    const [address, port] = [numericAddress(parameter(via, 'received') ?? ''), Number(parameter(via, 'rport'))];
    if (address && port && address !== flow.local.address) this.seenAs = { address, port };
    return branch.replace(this.#branchSuffix, '');
  }

  /** The flow on which a request came. */
  flowOf(request: SipRequest): Flow {
    return this.#requests.get(`${branchOf(request)} ${request.method}`)?.flow ?? this.flow;
  }

  stop(): void {
    this.#retransmitter.stop();
  }

  #transmit(message: SipMessage, flow: Flow): void {
    const text = this.hooks.outgoing ? this.hooks.outgoing(message) : formatSipMessage(message);
    if (text === undefined) return;
    const atNs = hostNow();
    flow.send(text);
    this.#observer({ atNs, direction: 'sent', flow, text });
  }

  /** Silence may mean that nothing listens there, which a keep-alive finds out long before the transaction gives up. */
  async #probe(flow: Flow): Promise<void> {
    const refusal = await refusalOf(flow, KEEP_ALIVE, AbortSignal.timeout(T1_MS));
    if (refusal) this.#failed(unreachable(refusal, flow.remote, 'udp'));
  }

  #ownHeaders(): Header[] {
    return [
      { name: 'Contact', value: `<${this.contact}>` },
      { name: 'Allow', value: ALLOWED_METHODS.join(', ') },
    ];
  }

  #request(draft: SipRequest): [SipRequest, Flow] {
    const branch = branchOf(draft) + this.#branchSuffix;
    // A CANCEL, and the ACK of a refusal, share the INVITE's branch and go where it went (RFC 3261 §9.1, §17.1.1.3).
    const flow = this.#requests.get(`${branch} INVITE`)?.flow ?? this.#route(draft);
    const via = `SIP/2.0/${flow.transport.toUpperCase()} ${hostAndPort(flow.local)};branch=${branch};rport`;
    const headers = [
      { name: 'Via', value: via },
      ...without(draft.headers, 'Via'),
      ...(TARGET_REFRESHES.includes(draft.method) ? this.#ownHeaders() : []),
    ];
    const request = { ...draft, headers };
    this.#requests.set(`${branch} ${draft.method}`, { request, flow });
    return [request, flow];
  }

  /**
   * Inside a dialog a request goes to its first Route, or else to the far end's Contact (RFC 3261 §12.2.1.1). The flow
   * that is known to work wins where it is a connection, or where that address is a name or lies behind a NAT.
   */
  #route(request: SipRequest): Flow {
    const { flow } = this;
    if (this.pinned || !flow.toward || !parameter(header(request, 'To'), 'tag')) return flow;
    const next = readSipUri(uriIn(headerList(request, 'Route')[0] ?? `<${request.uri}>`));
    const address = next && (next.transport ?? 'udp') === 'udp' && numericAddress(next.host);
    const reachable =
      address &&
      scopeOf(address) === scopeOf(flow.remote.address) &&
      address.includes(':') === flow.remote.address.includes(':');
    return reachable ? flow.toward({ address, port: next.port ?? DEFAULT_PORTS.udp }) : flow;
  }

  /** A response goes back the way that its request came, with that request's own headers (RFC 3261 §8.2.6.2). */
  #response(draft: SipResponse): [SipResponse, Flow] {
    const asked = this.#requests.get(`${branchOf(draft)} ${draft.method}`);
    if (!asked) return [draft, this.flow];
    const { request, flow } = asked;
    const [top, ...vias] = headerList(request, 'Via');
    const stamped = `${top.replace(/;\s*rport(?=;|$)/i, `;rport=${flow.remote.port}`)};received=${flow.remote.address}`;
    const to = header(request, 'To') ?? '';
    const tag = parameter(to, 'tag') ? undefined : parameter(header(draft, 'To'), 'tag');
    const introduces =
      [...TARGET_REFRESHES, 'OPTIONS'].includes(draft.method) && draft.status > 100 && draft.status < 300;
    const headers = [
      ...[stamped, ...vias].map((value) => ({ name: 'Via', value })),
      { name: 'From', value: header(request, 'From') ?? '' },
      { name: 'To', value: tag ? `${to};tag=${tag}` : to },
      ...without(draft.headers, 'Via', 'From', 'To', ...(introduces ? ['Contact', 'Allow'] : [])),
      ...(introduces ? this.#ownHeaders() : []),
    ];
    return [{ ...draft, headers }, flow];
  }
}
