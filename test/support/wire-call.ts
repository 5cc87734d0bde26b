// A call as it passes on the wire: SIP, and RTP whose every field a test can bend.
import type { Audio } from '../../engine/audio/audio.ts';
import { CODECS, type CodecName } from '../../engine/audio/codecs.ts';
import { type RtpFields, rtpPacket } from '../../engine/rtp/packet.ts';
import { samplesIn } from '../../engine/time.ts';
import type { Sent } from './pcap.ts';

export interface Rtp extends RtpFields {
  readonly atMs: number;
  readonly payload: Uint8Array;
}

export interface Sending {
  readonly codec?: CodecName;
  readonly packetMs?: number;
  readonly ssrc?: number;
  /** Frames of silence are not sent. */
  readonly dtx?: boolean;
}

/** Each packet leaves at the instant of its first sample. */
export async function rtpOf(audio: Audio, sending: Sending = {}): Promise<Rtp[]> {
  const { codec = 'pcmu', packetMs = 20, ssrc = 0x1234, dtx = false } = sending;
  const { payloadType, rtpClockHz, load } = CODECS[codec];
  const encoder = (await load()).encoder();
  const length = samplesIn(packetMs, audio.sampleRateHz);
  const packets: Rtp[] = [];
  for (let at = 0, atMs = 0; at + length <= audio.samples.length; at += length, atMs += packetMs) {
    const samples = audio.samples.subarray(at, at + length);
    if (dtx && !samples.some(Boolean)) continue;
    const marker = packets.at(-1)?.atMs !== atMs - packetMs;
    const [sequence, timestamp] = [1000 + packets.length, 5000 + samplesIn(atMs, rtpClockHz)];
    packets.push({ atMs, marker, payloadType, sequence, timestamp, ssrc, payload: encoder.encode(samples).slice() });
  }
  return packets;
}

export interface Party {
  readonly host: string;
  readonly port: number;
  readonly packets: readonly Rtp[];
  /** More lines for its SDP. */
  readonly sdp?: readonly string[];
  /** Where its media really comes from, behind NAT. */
  readonly seenAs?: string;
  readonly protect?: (packet: Uint8Array) => Uint8Array;
}

export interface WireCall {
  readonly caller: Party;
  readonly agent: Party;
  readonly callId?: string;
  /** When its media starts. */
  readonly atMs?: number;
}

const endpoint = (host: string, port: number): string => (host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`);

export function mediaOf({ caller, agent, atMs = 0 }: WireCall): Sent[] {
  const seen = ({ host, port, seenAs }: Party): string => seenAs ?? endpoint(host, port);
  return [caller, agent].flatMap((party, index) => {
    const [from, to] = [seen(party), seen(index === 0 ? agent : caller)];
    return party.packets.map((rtp) => {
      const packet = rtpPacket(rtp, rtp.payload);
      return { atMs: atMs + rtp.atMs, from, to, payload: party.protect?.(packet) ?? packet };
    });
  });
}

function sdpOf({ host, port, sdp = [] }: Party): string {
  const address = `IN ${host.includes(':') ? 'IP6' : 'IP4'} ${host}`;
  const profile = sdp.some((line) => line.startsWith('a=crypto')) ? 'SAVP' : 'AVP';
  const media = `m=audio ${port} RTP/${profile} 0 8 9 18 111 101`;
  const maps = ['a=rtpmap:111 opus/48000/2', 'a=rtpmap:101 telephone-event/8000'];
  return ['v=0', `o=- 1 1 ${address}`, 's=-', `c=${address}`, 't=0 0', media, ...maps, ...sdp, ''].join('\r\n');
}

/** INVITE, its answer, ACK, and BYE after the last packet. */
export function signallingOf({ caller, agent, callId = 'one', atMs = 0 }: WireCall, answer = '200 OK'): Sent[] {
  const [near, far] = [endpoint(caller.host, 5060), endpoint(agent.host, 5060)];
  const message = (afterMs: number, startLine: string, cseq: string, body = ''): Sent => {
    const headers = [
      `Via: SIP/2.0/UDP ${near};branch=z9hG4bK${callId}${cseq[0]}`,
      'From: <sip:caller@example.com>;tag=a',
      `To: <sip:agent@example.com>${startLine.startsWith('INVITE') ? '' : ';tag=b'}`,
      `Call-ID: ${callId}`,
      `CSeq: ${cseq}`,
      ...(body ? ['Content-Type: application/sdp'] : []),
      `Content-Length: ${body.length}`,
    ];
    const [from, to] = startLine.startsWith('SIP') ? [far, near] : [near, far];
    return { atMs: atMs + afterMs, from, to, payload: Buffer.from([startLine, ...headers, '', body].join('\r\n')) };
  };
  const request = (method: string): string => `${method} sip:agent@example.com SIP/2.0`;
  const endMs = Math.max(0, ...[caller, agent].map(({ packets }) => packets.at(-1)?.atMs ?? 0));
  return [
    message(-300, request('INVITE'), '1 INVITE', sdpOf(caller)),
    message(-20, `SIP/2.0 ${answer}`, '1 INVITE', sdpOf(agent)),
    message(-10, request('ACK'), '1 ACK'),
    message(endMs + 30, request('BYE'), '2 BYE'),
  ];
}

export function packetsOf(call: WireCall): Sent[] {
  return [...signallingOf(call), ...mediaOf(call)];
}
