// The seam to sip.js, which keeps the transactions and dialogs. Its grammar refuses much that real peers send, so it
// is shown only the headers that it acts on, in their plainest form.
import {
  type Body,
  Grammar,
  type IncomingMessage,
  LoggerFactory,
  Parser,
  Timers,
  type URI,
  UserAgentCore,
} from 'sip.js/lib/core/index.js';
import { CallError } from '../errors.ts';
import { USER_AGENT } from '../instrument.ts';
import { formatSipMessage, header, headerList, parameter, type SipMessage, sdpIn, uriIn } from './message.ts';
import { TRANSACTION_MS } from './retransmitter.ts';
import { blankSecrets } from './secrets.ts';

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

export function coreUri(text: string): URI {
  const uri = Grammar.URIParse(text);
  if (!uri) throw new CallError(`"${blankSecrets(text)}" is not a valid SIP address. Check its spelling.`);
  return uri;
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

/** A tel: URI (RFC 3966) passes through sip.js in this disguise. */
const disguised = (uri: string): string => uri.replace(/^tel:(.*)/i, 'sip:$1@tel.invalid');

export function undisguised(value: string): string {
  return value.replace(/sip:([^@<>]*)@tel\.invalid/, 'tel:$1');
}

function party(value = ''): string {
  const tag = parameter(value, 'tag');
  return `<${disguised(uriIn(value))}>${tag ? `;tag=${tag}` : ''}`;
}

const originals = new WeakMap<IncomingMessage, SipMessage>();

/** `contact` stands in where the message has none. */
export function toCore(message: SipMessage, branch: string, contact: string): IncomingMessage | undefined {
  const body = sdpIn(message) ?? '';
  const given = uriIn(headerList(message, 'Contact')[0] ?? '');
  const lines: (readonly [string, string | undefined])[] = [
    ['Via', `SIP/2.0/UDP ${OWN_URI.host};branch=${branch}`],
    ['From', party(header(message, 'From'))],
    ['To', party(header(message, 'To'))],
    ['Contact', `<${/^sips?:/i.test(given) ? given : contact}>`],
    ['Content-Type', body && 'application/sdp'],
    ...['Call-ID', 'CSeq', 'Event', 'RSeq'].map((name) => [name, header(message, name)] as const),
    ['Require', headerList(message, 'Require').join()],
    ...headerList(message, 'Record-Route').map((route) => ['Record-Route', route] as const),
  ];
  const headers = lines.flatMap(([name, value]) => (value ? { name, value } : []));
  const plain = message.kind === 'request' ? { ...message, uri: OWN_URI.toString() } : { ...message, reason: 'x' };
  const parsed = Parser.parseMessage(formatSipMessage({ ...plain, headers, body }), loggerFactory.getLogger('parser'));
  if (parsed) originals.set(parsed, message);
  return parsed;
}

/** The message as it came. A response that sip.js made up for a timeout has none. */
export function originalOf(message: IncomingMessage): SipMessage | undefined {
  return originals.get(message);
}
