// Demands on the agent's RTP.
import { counted } from '../../report/words.ts';
import type { AudioDescription } from '../../sip/sdp.ts';
import { afterMs, type Ns } from '../../time.ts';
import { RTP_STOP_MS } from '../limits.ts';
import type { CaseRecord, Moment, RtpPacket } from '../record.ts';
import { inTime } from './judgement.ts';

export function rtpIn({ rtp }: CaseRecord, fromNs: Ns, toNs = Number.POSITIVE_INFINITY): RtpPacket[] {
  return rtp.agent.filter(({ atNs }) => atNs > fromNs && atNs < toNs);
}

/** Whether the agent sent RTP just before a moment, so that its absence afterwards means something. */
export function wasSending(call: CaseRecord, { atNs }: Moment): boolean {
  return rtpIn(call, afterMs(atNs, -RTP_STOP_MS), atNs).length > 0;
}

/** Demands that RTP stopped soon after a moment, and stayed away until another. `lead` starts the reason. */
export function stoppedRtp(call: CaseRecord, start: Moment, until?: Moment, lead = 'It'): Moment | undefined {
  const packets = rtpIn(call, start.atNs, until?.atNs);
  const last = packets.at(-1);
  const moment = last && { ...last, label: 'last RTP' };
  inTime(
    call,
    start,
    moment ?? start,
    RTP_STOP_MS,
    `${lead} sent ${counted(packets.length, 'RTP packet')} more, the last`,
  );
  return moment;
}

const NOT_SOUND = ['TELEPHONE-EVENT', 'CN'];

/** The names of a description's codecs, in capitals. */
export function codecsIn({ formats }: AudioDescription): string[] {
  return formats.map(({ encoding }) => encoding.toUpperCase()).filter((name) => !NOT_SOUND.includes(name));
}
