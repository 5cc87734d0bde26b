// The audio stream of a session description (RFC 8866), as plain data.
import { type MediaDescription, parse, type SessionDescription } from 'sdp-transform';

export type Direction = 'sendrecv' | 'sendonly' | 'recvonly' | 'inactive';

export interface SdpFormat {
  readonly payloadType: number;
  /** As written, such as `PCMU`, `opus` or `telephone-event`. Compare it without regard to case. */
  readonly encoding: string;
  readonly clockRateHz: number;
  readonly channels?: number;
  readonly parameters?: string;
}

/** An SDES key (RFC 4568). */
export interface SdpCrypto {
  readonly tag: number;
  readonly suite: string;
  /** The master key and salt, in base64. */
  readonly key: string;
}

export interface AudioDescription {
  readonly address: string;
  /** 0 where the stream is refused. */
  readonly port: number;
  /** Such as `RTP/AVP` or `RTP/SAVP`. */
  readonly protocol: string;
  /** In order of preference. */
  readonly formats: readonly SdpFormat[];
  readonly direction: Direction;
  readonly ptimeMs?: number;
  readonly crypto: readonly SdpCrypto[];
  /** Where RTCP goes: the RTP port itself if it is multiplexed (RFC 5761). */
  readonly rtcpPort: number;
  /** The other streams, as `m=` values that refuse them. An answer must keep each in its place (RFC 3264 §6). */
  readonly refused?: { readonly before: readonly string[]; readonly after: readonly string[] };
}

/** A browser's offer of audio and video has about 150. */
export const MAX_SDP_LINES = 1000;
const MAX_LINE_LENGTH = 1000;

/** The static payload types that need no rtpmap line (RFC 3551 §6). */
const STATIC_ENCODINGS: Record<number, string> = {
  0: 'PCMU',
  3: 'GSM',
  4: 'G723',
  8: 'PCMA',
  9: 'G722',
  13: 'CN',
  18: 'G729',
};

function formatsOf(media: MediaDescription): SdpFormat[] {
  const payloadTypes = new Set(
    String(media.payloads ?? '')
      .split(' ')
      .filter(Boolean)
      .map(Number),
  );
  return [...payloadTypes].flatMap((payloadType) => {
    const map = media.rtp.find(({ payload }) => payload === payloadType);
    const encoding = map?.codec ?? STATIC_ENCODINGS[payloadType];
    if (!encoding || (payloadType & 0x7f) !== payloadType) return [];
    const parameters = media.fmtp.find(({ payload }) => payload === payloadType)?.config?.toString();
    return [
      { payloadType, encoding: String(encoding), clockRateHz: map?.rate ?? 8000, channels: map?.encoding, parameters },
    ];
  });
}

function cryptoOf(media: MediaDescription): SdpCrypto[] {
  return (media.crypto ?? []).flatMap(({ id, suite, config, sessionConfig = '' }) => {
    // A key index, and most session parameters, change the packets (RFC 4568 §6.1, §6.3). A lifetime does not.
    const key = /^inline:([^|;]+)(?:\|[\d^]+)?$/.exec(config)?.[1];
    return key && !/^(UN|KDR=(?!0$))/i.test(sessionConfig) ? [{ tag: id, suite: String(suite), key }] : [];
  });
}

const isPort = (port: unknown): port is number => Number.isInteger(port) && Number(port) <= 65_535;

function describe(session: SessionDescription, media: MediaDescription): AudioDescription | undefined {
  const address = (media.connection ?? session.connection)?.ip;
  if (!address || !isPort(media.port)) return undefined;
  const refusals = session.media.map(
    ({ type = 'video', protocol = 'RTP/AVP', payloads = 0 }) => `${type} 0 ${protocol} ${payloads}`,
  );
  const place = session.media.indexOf(media);
  return {
    address: String(address),
    port: media.port,
    protocol: String(media.protocol),
    formats: formatsOf(media),
    direction: media.direction ?? session.direction ?? 'sendrecv',
    ptimeMs: media.ptime,
    crypto: cryptoOf(media),
    rtcpPort: media.rtcpMux ? media.port : ([media.rtcp?.port, media.port + 1].find(isPort) ?? media.port),
    refused: { before: refusals.slice(0, place), after: refusals.slice(place + 1) },
  };
}

/** The first audio stream that is not refused, or else the first. Text with none, or too long, gives undefined. */
export function readSdp(text: string): AudioDescription | undefined {
  const lines = text.split(/[\r\n]+/);
  if (lines.length > MAX_SDP_LINES) return undefined;
  // The parser's time grows with the square of a line's length, and no line that matters here is long.
  const session = parse(
    lines
      .filter((line) => line.length <= MAX_LINE_LENGTH)
      .map((line) => line.trim())
      .join('\n'),
  );
  const streams = session.media.filter(({ type }) => type === 'audio');
  const media = streams.find(({ port }) => port !== 0) ?? streams[0];
  return media && describe(session, media);
}

export interface SdpOrigin {
  readonly sessionId: number;
  readonly version: number;
  readonly address: string;
}

const connection = (address: string): string => `IN ${address.includes(':') ? 'IP6' : 'IP4'} ${address}`;

function formatLines({ payloadType, encoding, clockRateHz, channels, parameters }: SdpFormat): string[] {
  const map = `a=rtpmap:${payloadType} ${encoding}/${clockRateHz}${channels ? `/${channels}` : ''}`;
  return parameters ? [map, `a=fmtp:${payloadType} ${parameters}`] : [map];
}

export function writeSdp(audio: AudioDescription, origin: SdpOrigin): string {
  const { before = [], after = [] } = audio.refused ?? {};
  return [
    'v=0',
    `o=- ${origin.sessionId} ${origin.version} ${connection(origin.address)}`,
    's=-',
    `c=${connection(audio.address)}`,
    't=0 0',
    ...before.map((stream) => `m=${stream}`),
    `m=audio ${audio.port} ${audio.protocol} ${audio.formats.map(({ payloadType }) => payloadType).join(' ')}`,
    ...audio.formats.flatMap(formatLines),
    ...audio.crypto.map(({ tag, suite, key }) => `a=crypto:${tag} ${suite} inline:${key}`),
    ...(audio.ptimeMs ? [`a=ptime:${audio.ptimeMs}`] : []),
    ...(audio.rtcpPort === audio.port + 1 ? [] : [`a=rtcp:${audio.rtcpPort}`]),
    ...(audio.rtcpPort === audio.port ? ['a=rtcp-mux'] : []),
    `a=${audio.direction}`,
    ...after.map((stream) => `m=${stream}`),
    '',
  ].join('\r\n');
}

/** Whether the end that wrote this wants media. An address of zero is the old way to hold (RFC 3264 §8.4). */
export function receives({ direction, address, port }: AudioDescription): boolean {
  return (direction === 'sendrecv' || direction === 'recvonly') && port !== 0 && !['0.0.0.0', '::'].includes(address);
}

/** The direction that mirrors an offer's (RFC 3264 §6.1). */
export const ANSWERING_DIRECTION: Record<Direction, Direction> = {
  sendrecv: 'sendrecv',
  sendonly: 'recvonly',
  recvonly: 'sendonly',
  inactive: 'inactive',
};
