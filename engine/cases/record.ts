// All that a judge knows of a call. It is read from the capture, and every list is in the order of time.
import type { Stretch } from '../conversation/ear.ts';
import type { Fate } from '../network/fate-log.ts';
import type { SipMessage } from '../sip/message.ts';
import type { Ns } from '../time.ts';

export type Side = 'caller' | 'agent';

/** An instant that a verdict can point to. */
export interface Moment {
  readonly atNs: Ns;
  readonly label: string;
  readonly from?: Side;
  /** The frame number, as Wireshark counts. */
  readonly packet?: number;
}

export interface SipPacket<Message extends SipMessage = SipMessage> extends Moment {
  readonly from: Side;
  readonly transport: 'udp' | 'tcp';
  readonly message: Message;
}

export interface RtpPacket extends Moment {
  readonly ssrc: number;
  readonly payloadType: number;
  readonly payloadBytes: number;
}

/** A line that the caller spoke. */
export interface Question extends Stretch {
  /** The onset of the response, as `measure` finds it. */
  readonly replyNs: Ns | undefined;
  /** The caller's own voice came back. */
  readonly echoed: boolean;
  /** The agent's earlier speech went on past the line's end. */
  readonly talkedOver: boolean;
  readonly listenedUntilNs: Ns;
}

export interface CaseRecord {
  readonly sip: readonly SipPacket[];
  readonly rtp: Readonly<Record<Side, readonly RtpPacket[]>>;
  /** Where the agent speaks, without any echo of the caller. */
  readonly speech: readonly Stretch[];
  readonly questions: readonly Question[];
  /** The plain call that follows one that was refused or ignored. */
  readonly control: { readonly reason: string; readonly sip: readonly SipPacket[] } | undefined;
  /** Where the measuring host stood still. */
  readonly stalls: readonly Stretch[];
  /** What the network profile did to each RTP packet. */
  readonly fates: readonly Fate[];
  readonly endedNs: Ns;
  /** Why the call failed or ended early. */
  readonly failure: string | undefined;
}
