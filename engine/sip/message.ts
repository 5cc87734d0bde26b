// A SIP message as text (RFC 3261 §7). It is lenient and free of sip.js, so that captures can be read with it too.

export interface Header {
  /** As written, but never in its compact form. */
  readonly name: string;
  readonly value: string;
}

interface MessageParts {
  readonly headers: readonly Header[];
  readonly body: string;
  readonly callId: string;
  readonly cseq: number;
  /** For a response, the method that it answers. */
  readonly method: string;
}

export interface SipRequest extends MessageParts {
  readonly kind: 'request';
  readonly uri: string;
}

export interface SipResponse extends MessageParts {
  readonly kind: 'response';
  readonly status: number;
  readonly reason: string;
}

export type SipMessage = SipRequest | SipResponse;

/** By full name (RFC 3261 §7.3.3, and IANA's registry of header fields). */
export const COMPACT_NAMES: ReadonlyMap<string, string> = new Map([
  ['Call-ID', 'i'],
  ['Contact', 'm'],
  ['Content-Encoding', 'e'],
  ['Content-Length', 'l'],
  ['Content-Type', 'c'],
  ['From', 'f'],
  ['Subject', 's'],
  ['Supported', 'k'],
  ['To', 't'],
  ['Via', 'v'],
  ['Event', 'o'],
  ['Allow-Events', 'u'],
  ['Refer-To', 'r'],
  ['Referred-By', 'b'],
  ['Session-Expires', 'x'],
]);
const FULL_NAMES = new Map([...COMPACT_NAMES].map(([full, compact]) => [compact, full]));

const REQUEST_LINE = /^([A-Z]+) (\S+) SIP\/2\.0$/;
const STATUS_LINE = /^SIP\/2\.0 ([1-6]\d\d)(?: (.*))?$/;
const BLANK_LINE = /\r?\n\r?\n/;

export function isStartLine(line: string): boolean {
  return REQUEST_LINE.test(line) || STATUS_LINE.test(line);
}

export function fullHeaderName(name: string): string {
  return FULL_NAMES.get(name.toLowerCase()) ?? name;
}

function parseHeaders(text: string): Header[] {
  return text.split(/\r?\n(?![ \t])/).flatMap((line) => {
    const colon = line.indexOf(':');
    if (colon < 1) return [];
    const value = line.slice(colon + 1).replace(/[\r\n]+[ \t]*/g, ' ');
    return [{ name: fullHeaderName(line.slice(0, colon).trim()), value: value.trim() }];
  });
}

function headAndBody(text: string): [head: string, body: string] {
  const blank = BLANK_LINE.exec(text);
  return blank ? [text.slice(0, blank.index), text.slice(blank.index + blank[0].length)] : [text, ''];
}

/** Reads one whole message. Anything else, or one with no Call-ID or CSeq, gives undefined. */
export function parseSipMessage(text: string): SipMessage | undefined {
  const [head, body] = headAndBody(text.trimStart());
  const [startLine] = head.split(/\r?\n/, 1);
  if (!isStartLine(startLine)) return undefined;
  const headers = parseHeaders(head.slice(startLine.length));
  const callId = header({ headers }, 'Call-ID');
  const sequence = /^(\d{1,10})\s+(\S+)$/.exec(header({ headers }, 'CSeq') ?? '');
  if (!callId || !sequence) return undefined;
  const parts = { headers, body, callId, cseq: Number(sequence[1]) };
  const request = REQUEST_LINE.exec(startLine);
  if (request) return { ...parts, kind: 'request', method: request[1], uri: request[2] };
  const [, status, reason = ''] = STATUS_LINE.exec(startLine) ?? [];
  return { ...parts, kind: 'response', method: sequence[2], status: Number(status), reason };
}

/** The message as it goes on the wire, with a Content-Length that fits its body. */
export function formatSipMessage(message: SipMessage): string {
  const startLine =
    message.kind === 'request' ? `${message.method} ${message.uri} SIP/2.0` : `SIP/2.0 ${labelOf(message)}`;
  const lines = message.headers.filter((one) => !named(one, 'Content-Length')).map(formatHeader);
  const length = new TextEncoder().encode(message.body).length;
  return [startLine, ...lines, `Content-Length: ${length}`, '', message.body].join('\r\n');
}

export function formatHeader({ name, value }: Header): string {
  return `${name}: ${value}`;
}

/** Such as `INVITE` or `200 OK`. */
export function labelOf(message: SipMessage): string {
  return message.kind === 'request' ? message.method : `${message.status} ${message.reason}`;
}

type Headed = Pick<SipMessage, 'headers'>;

export function named(one: Header, name: string): boolean {
  return one.name.toLowerCase() === name.toLowerCase();
}

export function header(message: Headed, name: string): string | undefined {
  return message.headers.find((one) => named(one, name))?.value;
}

/** The value of each line of that name. */
export function headerLines(message: Headed, name: string): string[] {
  return message.headers.filter((one) => named(one, name)).map(({ value }) => value);
}

/** The items of a header that holds a list, such as Via, Contact or Supported, over all its lines. */
export function headerList(message: Headed, name: string): string[] {
  return headerLines(message, name)
    .flatMap((value) => value.match(/(?:"(?:\\.|[^"\\])*"?|<[^>]*>?|[^,"<])+/g) ?? [])
    .map((item) => item.trim());
}

/** A header's parameter, such as `tag` or `branch`. One with no value gives the empty text. */
export function parameter(value: string | undefined, name: string): string | undefined {
  const outside = (value ?? '').replace(/^[^<]*<[^>]*>/, '');
  for (const pair of outside.split(';').slice(1)) {
    const [key, text = ''] = pair.split('=');
    if (key.trim().toLowerCase() === name) return text.trim();
  }
  return undefined;
}

/** The URI in a From, To, Contact or Route value. */
export function uriIn(value: string): string {
  const unquoted = value.replace(/^\s*"(?:\\.|[^"\\])*"/, '');
  return /^[^<]*<([^>]*)>/.exec(unquoted)?.[1] ?? unquoted.split(';')[0].trim();
}

/** The top Via's branch, which names the transaction. */
export function branchOf(message: Headed): string {
  return parameter(headerList(message, 'Via')[0], 'branch') ?? '';
}

const isSdp = (part: Headed): boolean => /^application\/sdp\b/i.test(header(part, 'Content-Type') ?? '');

/** The session description in a message, also where it is one part of several (RFC 5621). */
export function sdpIn(message: SipMessage): string | undefined {
  if (isSdp(message)) return message.body.trim() ? message.body : undefined;
  const boundary = /^multipart\/.*boundary="?([^";]+)/i.exec(header(message, 'Content-Type') ?? '')?.[1];
  if (!boundary) return undefined;
  const parts = message.body.split(`--${boundary}`).map(headAndBody);
  return parts.find(([head]) => isSdp({ headers: parseHeaders(head) }))?.[1];
}
