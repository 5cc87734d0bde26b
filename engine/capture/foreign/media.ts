// What a leg's packets hold: which codecs, whether they are encrypted, and why they may be of no use.
import { parseRtpPayloadType } from 'rtp-parser';
import { CODECS, type Codec, codecNamed } from '../../audio/codecs.ts';
import { INSTRUMENT } from '../../instrument.ts';
import { blankHeader, readRtpBeforePayload, sequenceStep, timestampStep } from '../../rtp/packet.ts';
import { SRTP_SUITES } from '../../rtp/srtp-keys.ts';
import { labelOf } from '../../sip/message.ts';
import type { Choices } from '../choices.ts';
import { codecsOf, type NamedFormat } from '../rtp-call.ts';
import { keysOf } from './decrypt.ts';
import type { Leg } from './legs.ts';
import type { Stream } from './scan.ts';

const NO_AUDIO = /^(telephone-event|CN|tone)$/i;
/** The lengths of SRTP's authentication tags (RFC 3711, RFC 7714). */
const TAG_BYTES = [4, 10, 16];
/** A key press has four bytes (RFC 4733), and SRTP may add its tag. */
const EVENT_BYTES = [4, ...TAG_BYTES.map((tagBytes) => 4 + tagBytes).filter((bytes) => bytes < 20)];
/** So few packets in another codec, as at a change, do not spoil a call. */
const MOST_UNREAD_PACKETS = 5;
const MOST_TRUNCATED_SHARE = 0.01;
const DECODED = Object.values(CODECS)
  .map(({ sdpName }) => sdpName)
  .join(', ');

const streamsOf = ({ caller, agent }: Leg): Stream[] => [...caller, ...agent];

/** The name of each payload type in use that has one: from the SDP, the user, or the table of static types. */
export function formatsOf(leg: Leg, given: Choices['payload_types'] = {}): NamedFormat[] {
  const described = [...(leg.dialog?.messages ?? []), ...leg.messages].flatMap(({ audio }) => audio?.formats ?? []);
  const used = new Set(streamsOf(leg).flatMap(({ payloadTypes }) => [...payloadTypes]));
  return [...used].flatMap((payload_type) => {
    const { name, clockRate } = parseRtpPayloadType(payload_type);
    const format = described.findLast(({ payloadType }) => payloadType === payload_type);
    // G.711 at another rate than its own would decode to the wrong times.
    const offRate = format && /^PCM[UA]$/i.test(format.encoding) && format.clockRateHz !== CODECS.pcmu.rtpClockHz;
    const codec = offRate
      ? `${format.encoding}/${format.clockRateHz}`
      : (format?.encoding ?? given[payload_type] ?? (clockRate && name));
    return codec ? { payload_type, codec } : [];
  });
}

/** Something of each packet at the start of a stream that is in a known codec, and that the next in number follows. */
function ofFirstPackets(
  { log }: Stream,
  codecs: ReadonlyMap<number, Codec>,
  measure: (codec: Codec, payload: Uint8Array, ticks: number) => number | undefined,
): number[] {
  let [header, before] = [blankHeader(), blankHeader()];
  const values: number[] = [];
  log.visitPage(0, (page, start, end) => {
    [header, before] = [before, header];
    if (!readRtpBeforePayload(header, page, start, end) || page[start] & 0x20) header.payloadType = -1;
    const codec = codecs.get(before.payloadType);
    if (!codec || before.payloadEnd === 0 || sequenceStep(before.sequence, header.sequence) !== 1) return;
    const value = measure(
      codec,
      page.subarray(before.payloadStart, before.payloadEnd),
      timestampStep(before.timestamp, header.timestamp),
    );
    if (value !== undefined) values.push(value);
  });
  return values.sort((one, other) => one - other);
}

/** How many bytes the payloads have beyond what their timestamps call for, where the codec lets that be seen. */
function surplusBytes(stream: Stream, codecs: ReadonlyMap<number, Codec>): number | undefined {
  const surpluses = ofFirstPackets(stream, codecs, ({ name }, { length }, ticks) =>
    name === 'opus' ? undefined : length - ticks,
  );
  return surpluses[surpluses.length >> 1];
}

/**
 * Nearly any bytes decode as Opus, to noise. A real stream keeps to one packet length, which its first byte gives.
 * Where only the user says that it is Opus, the timestamps must agree with that length too.
 */
function isFalseOpus(leg: Leg, stream: Stream, codecs: ReadonlyMap<number, Codec>): boolean {
  const described = leg.messages.some(({ audio }) => audio);
  const lengths = ofFirstPackets(stream, codecs, (codec, payload, ticks) => {
    if (codec.name !== 'opus') return undefined;
    const length = (codec.sampleCount(payload, 0, payload.length) * codec.rtpClockHz) / codec.sampleRateHz;
    return described || ticks % length === 0 ? length : 0;
  });
  const usual = lengths.filter((length) => length > 0 && length === lengths[lengths.length >> 1]);
  return lengths.length > MOST_UNREAD_PACKETS && 2 * usual.length < lengths.length;
}

/** SRTP looks like RTP, and decodes to loud noise. `application` is the program that wrote the capture. */
export function isEncrypted(
  leg: Leg,
  stream: Stream,
  codecs: ReadonlyMap<number, Codec>,
  application: string,
): boolean {
  if (stream.decrypted) return false;
  const surplus = surplusBytes(stream, codecs);
  if (surplus !== undefined && TAG_BYTES.includes(surplus)) return true;
  if (surplus === 0 || application.startsWith(INSTRUMENT.name)) return false;
  const descriptions = leg.messages.flatMap(({ audio }) => audio ?? []);
  return (
    descriptions.length > 0 &&
    descriptions.every(({ protocol, crypto }) => protocol.includes('SAVP') || crypto.length > 0)
  );
}

/** The payload types that carry sound which Turnscope cannot decode. */
function unreadTypes(leg: Leg, names: ReadonlyMap<number, string>): number[] {
  const unread = (type: number): boolean => !codecNamed(names.get(type) ?? '') && !NO_AUDIO.test(names.get(type) ?? '');
  const header = blankHeader();
  const counts = new Map<number, number>();
  for (const { log, payloadTypes } of streamsOf(leg)) {
    const suspects = new Set([...payloadTypes].filter(unread));
    if (suspects.size === 0) continue;
    log.visit((page, start, end) => {
      if (!readRtpBeforePayload(header, page, start, end) || !suspects.has(header.payloadType)) return;
      const bytes = header.payloadEnd - header.payloadStart;
      const sound = names.has(header.payloadType) || (bytes > 0 && !EVENT_BYTES.includes(bytes));
      if (sound) counts.set(header.payloadType, (counts.get(header.payloadType) ?? 0) + 1);
    });
  }
  return [...counts].flatMap(([type, count]) => (count > MOST_UNREAD_PACKETS ? type : []));
}

function noMedia({ messages }: Leg): string {
  const last = messages.findLast(({ message }) => message.kind === 'response' && message.method === 'INVITE')?.message;
  if (last?.kind === 'response' && last.status >= 300) return `It was never answered (${labelOf(last)}).`;
  return 'The capture holds its SIP but none of its media. Capture the RTP ports too, at a place that the media passes.';
}

function whyLocked(leg: Leg): string {
  // The answer comes last, and has only the suite that was agreed.
  const suite = keysOf(leg).at(-1)?.suite;
  return suite === undefined || SRTP_SUITES.includes(suite)
    ? 'Its media is encrypted (SRTP), and the capture holds no key that fits. Capture the SIP with its keys in the clear, or an unencrypted leg.'
    : `Its media is encrypted (SRTP) with ${suite}, and Turnscope decrypts ${SRTP_SUITES.join(' and ')}. Capture an unencrypted leg.`;
}

/** Every reason why a leg cannot be measured, in whole sentences. `locked` says that it is encrypted with no key. */
export function mediaFaults(leg: Leg, formats: readonly NamedFormat[], locked: boolean): string[] {
  const streams = streamsOf(leg);
  if (streams.length === 0) return [noMedia(leg)];
  if (streams.some(({ truncated, log }) => truncated > MOST_TRUNCATED_SHARE * log.count))
    return ['The capture kept only the start of each packet. Capture again with no snapshot length (tcpdump -s 0).'];
  const names = new Map(formats.map(({ payload_type, codec }) => [payload_type, codec]));
  const unread = unreadTypes(leg, names);
  const speaks = (stream: Stream): boolean =>
    [...stream.payloadTypes].some((type) => unread.includes(type) || codecNamed(names.get(type) ?? ''));
  const speaking = [leg.caller, leg.agent].flatMap((side) => side.find(speaks) ?? []);
  if (speaking.length === 0) return ['It carries no audio, only key presses (DTMF events) or comfort noise.'];
  const faults = unread.map((type) =>
    names.has(type)
      ? `Its codec is ${names.get(type)}, which Turnscope cannot decode. It decodes ${DECODED}.`
      : `Its codec is unknown and cannot be decoded, since no SDP describes payload type ${type}. Capture the call's SIP too or, if it is Opus, add --payload-type ${type}=opus.`,
  );
  if (locked) faults.push(whyLocked(leg));
  else if (streams.some((stream) => isFalseOpus(leg, stream, codecsOf(formats))))
    faults.push('Its payloads are not Opus in the clear: they are encrypted (SRTP) with no key, or in another codec.');
  if (speaking.length === 1)
    faults.push(
      `It has audio in one direction only, from ${speaking[0].from} to ${speaking[0].to}. Capture where both directions pass.`,
    );
  return faults;
}
