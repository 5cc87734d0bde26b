// The seam to sip.js, which keeps the transactions and dialogs. Its grammar is slow, and refuses much that real peers
// send, so it is handed the headers that it acts on, already parsed.
import {
  type Body,
  type IncomingMessage,
  IncomingRequestMessage,
  IncomingResponseMessage,
  LoggerFactory,
  NameAddrHeader,
  type Session,
  Timers,
  URI,
  UserAgentCore,
} from 'sip.js/lib/core/index.js';
import { USER_AGENT } from '../instrument.ts';
import { header, headerList, parameter, type SipMessage, sdpIn, uriIn } from './message.ts';
import { TRANSACTION_MS } from './retransmitter.ts';

// Server transactions stay, to absorb the duplicates that UDP brings (RFC 3261 §17.2).
Object.assign(Timers, { TIMER_I: Timers.T4, TIMER_J: TRANSACTION_MS });

const loggerFactory = new LoggerFactory();
loggerFactory.builtinEnabled = false;

export const EXTENSIONS = ['100rel', 'timer'];
export const ALLOWED_METHODS = [
  'INVITE',
  'ACK',
  'BYE',
  'CANCEL',
  'OPTIONS',
  'PRACK',
  'UPDATE',
  'INFO',
  'REFER',
  'NOTIFY',
];

export interface Content {
  readonly type: string;
  readonly text: string;
}

export function sdpContent(text: string | undefined): Content | undefined {
  return text === undefined ? undefined : { type: 'application/sdp', text };
}

export function coreBody(content: Content | undefined): Body | undefined {
  const contentDisposition = content?.type === 'application/sdp' ? 'session' : 'render';
  return content && { contentType: content.type, content: content.text, contentDisposition };
}

/** A URI that stays as it was written. sip.js's own would escape its user part anew, and knows no tel: (RFC 3966). */
class VerbatimUri extends URI {
  readonly #text: string;

  constructor(text: string) {
    super('sip', 'own', 'own.invalid');
    this.#text = text;
  }

  override clone(): URI {
    return this;
  }

  override toRaw(): string {
    return this.#text;
  }

  override toString(): string {
    return this.#text;
  }
}

export function coreUri(text: string): URI {
  return new VerbatimUri(text);
}

/** Stands wherever the wire puts the real address. */
const OWN_URI = coreUri('sip:own@own.invalid');

export function createCore(send: (text: string) => void): UserAgentCore {
  const transport = { protocol: 'UDP', send: async (text: string) => send(text) };
  return new UserAgentCore({
    aor: OWN_URI,
    contact: { uri: OWN_URI, pubGruu: undefined, tempGruu: undefined, toString: () => `<${OWN_URI}>` },
    displayName: '',
    loggerFactory,
    hackViaTcp: false,
    routeSet: [],
    sipjsId: '',
    supportedOptionTags: EXTENSIONS,
    supportedOptionTagsResponse: EXTENSIONS,
    userAgentHeaderFieldValue: USER_AGENT,
    viaForceRport: true,
    viaHost: OWN_URI.host,
    authenticationFactory: () => undefined,
    transportAccessor: () => transport,
  });
}

/** sip.js parses a header only if it does not find it parsed. */
function give(message: IncomingMessage, name: string, raw: string, parsed?: unknown): void {
  message.headers[name] = [{ raw, parsed }];
}

function giveParty(message: IncomingMessage, name: string, uri: string, tag?: string): NameAddrHeader {
  const party = new NameAddrHeader(coreUri(uri), '', tag ? { tag } : {});
  give(message, name, party.toString(), party);
  return party;
}

function blank(message: SipMessage): IncomingMessage {
  return message.kind === 'request'
    ? Object.assign(new IncomingRequestMessage(), { ruri: OWN_URI })
    : Object.assign(new IncomingResponseMessage(), { statusCode: message.status });
}

function contactIn(message: SipMessage): string | undefined {
  const given = uriIn(headerList(message, 'Contact')[0] ?? '');
  return /^sips?:\S+$/i.test(given) ? given : undefined;
}

/**
 * The Contact of an INVITE or UPDATE, or of its 2xx, is where later requests go (RFC 3261 §12.2, RFC 3311 §5.1). sip.js
 * follows only that of an INVITE that it receives.
 */
export function refreshTarget(session: Session, message: SipMessage): void {
  const contact = contactIn(message);
  const { dialogState } = session as unknown as { dialogState: { remoteTarget: URI } };
  if (contact) dialogState.remoteTarget = coreUri(contact);
}

const originals = new WeakMap<IncomingMessage, SipMessage>();

/** `contact` stands in where the message has none. One that lacks From or To gives undefined. */
export function toCore(message: SipMessage, branch: string, contact: string): IncomingMessage | undefined {
  const [from, to] = [header(message, 'From'), header(message, 'To')];
  if (!from || !to) return undefined;
  const { method, callId, cseq } = message;
  const [fromTag, toTag] = [parameter(from, 'tag'), parameter(to, 'tag')];
  const body = sdpIn(message) ?? '';
  const core = Object.assign(blank(message), { method, callId, cseq, fromTag, toTag, body, viaBranch: branch });
  core.from = giveParty(core, 'From', uriIn(from), fromTag);
  core.to = giveParty(core, 'To', uriIn(to), toTag);
  giveParty(core, 'Contact', contactIn(message) ?? contact);
  give(core, 'Via', `SIP/2.0/UDP ${OWN_URI.host};branch=${branch}`);
  if (body) give(core, 'Content-Type', 'application/sdp', 'application/sdp');
  const event = header(message, 'Event');
  if (event) give(core, 'Event', event, { event: event.split(';')[0].trim().toLowerCase() });
  for (const name of ['Record-Route', 'RSeq']) for (const item of headerList(message, name)) core.addHeader(name, item);
  give(core, 'Require', headerList(message, 'Require').join());
  originals.set(core, message);
  return core;
}

/** The message as it came. A response that sip.js made up for a timeout has none. */
export function originalOf(message: IncomingMessage): SipMessage | undefined {
  return originals.get(message);
}
