import type { RecordedPacket } from '../../../engine/lines/line.ts';
import type { CallBehaviour, SipLine } from '../../../engine/lines/sip/line.ts';
import type { SipRequest } from '../../../engine/sip/message.ts';

/** What a fault can see of its call. */
export interface FaultyCall {
  readonly invite: SipRequest;
  /** The INVITE as it came. */
  readonly inviteText: string;
  readonly line: SipLine;
  /** The caller's first RTP packet, and its latest. */
  readonly rtp: { readonly first: RecordedPacket; readonly latest: RecordedPacket } | undefined;
  /** How many messages of a label, such as `INVITE`, have come. */
  received(label: string): number;
}

/** How a call departs from the good behaviour. */
export interface Quirks extends CallBehaviour {
  readonly greetingAfterMs?: number;
  readonly hangsUpAfterMs?: number;
  /** What it does in place of the good reaction. */
  readonly onKey?: 'nothing';
  readonly onTransferred?: 'nothing';
  readonly onTransferFailed?: 'nothing' | 'hang up';
  readonly onTransferAccepted?: 'hang up';
  deaf?(): boolean;
}

export interface Fault {
  readonly name: string;
  readonly does: string;
  /** The cases that it must fail. */
  readonly fails: readonly string[];
  /** It is called for each call, so it can keep state. */
  quirks(call: FaultyCall): Quirks;
}
