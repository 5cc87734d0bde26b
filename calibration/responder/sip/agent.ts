// What the responder does on a SIP call besides answering questions: keys, transfers, and any fault.
import { CASE_HEADER } from '../../../engine/cases/case.ts';
import { CallError } from '../../../engine/errors.ts';
import type { RecordedPacket } from '../../../engine/lines/line.ts';
import type { CallBehaviour, SipLine } from '../../../engine/lines/sip/line.ts';
import { datagramKind } from '../../../engine/rtp/packet.ts';
import type { Incoming } from '../../../engine/sip/leg.ts';
import { header, labelOf, type SipRequest } from '../../../engine/sip/message.ts';
import type { Character } from '../answerer.ts';
import type { ResponderOptions } from '../options.ts';
import type { FaultyCall, Quirks } from './fault.ts';
import { FAULT_HEADER, findFault } from './faults.ts';
import { isReinvite } from './quirks.ts';

/** Long enough for a CANCEL to arrive, also on a loaded host. */
const CASE_RING_MS = 1500;
/** The name is reserved (RFC 2606), so a real caller that follows the REFER reaches nobody. */
const TRANSFER_TARGET = '<sip:operator@transfer.invalid>';

export class SipAgent implements FaultyCall, Character {
  readonly invite: SipRequest;
  readonly behaviour: CallBehaviour;
  readonly greets: boolean;
  inviteText = '';
  rtp: FaultyCall['rtp'];
  readonly #quirks: Quirks;
  readonly #counts = new Map([['INVITE', 1]]);
  #line: SipLine | undefined;
  #acknowledge = (): void => {};
  #hangUp = (): void => {};

  constructor(invite: SipRequest, options: ResponderOptions) {
    this.invite = invite;
    const isCase = header(invite, CASE_HEADER) !== undefined;
    const quirks = findFault(header(invite, FAULT_HEADER) ?? options.fault)?.quirks(this) ?? {};
    this.#quirks = quirks;
    this.greets = (isCase || options.greeting) && quirks.greetingAfterMs !== Number.POSITIVE_INFINITY;
    this.behaviour = {
      ringMs: isCase ? CASE_RING_MS : undefined,
      ...quirks,
      opened: (line) => {
        this.#line = line;
        return quirks.opened?.(line);
      },
      ignores: (message) => {
        const label = isReinvite(message) ? 're-INVITE' : labelOf(message);
        this.#counts.set(label, this.received(label) + 1);
        return quirks.ignores?.(message) ?? false;
      },
      onRequest: (request) => quirks.onRequest?.(request) || this.#take(request),
    };
  }

  get line(): SipLine {
    if (!this.#line) throw new Error('The call has no line yet');
    return this.#line;
  }

  get greetingAfterMs(): number | undefined {
    return this.#quirks.greetingAfterMs;
  }

  get deaf(): boolean {
    return this.#quirks.deaf?.() ?? false;
  }

  received(label: string): number {
    return this.#counts.get(label) ?? 0;
  }

  /** Takes each packet of the call. The first to come is the INVITE. */
  saw(packet: RecordedPacket): void {
    if (packet.direction === 'sent') return;
    this.inviteText ||= Buffer.from(packet.payload).toString();
    if (!this.#quirks.deaf || datagramKind(packet.payload) !== 'rtp') return;
    const latest = { ...packet, payload: Uint8Array.from(packet.payload) };
    this.rtp = { first: this.rtp?.first ?? latest, latest };
  }

  /** `acknowledge` says a few words. */
  answered(acknowledge: () => void, hangUp: () => void): void {
    this.#acknowledge = acknowledge;
    this.#hangUp = hangUp;
    this.line.session.receiver.onKey = () => this.#keyPressed();
    if (this.#quirks.hangsUpAfterMs) setTimeout(hangUp, this.#quirks.hangsUpAfterMs).unref();
  }

  async transfer(): Promise<void> {
    try {
      const { status } = await this.line.call.request('REFER', { headers: [`Refer-To: ${TRANSFER_TARGET}`] });
      if (status >= 300) this.#acknowledge();
      else if (this.#quirks.onTransferAccepted === 'hang up') this.#hangUp();
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
    }
  }

  #keyPressed(): void {
    if (this.#quirks.onKey !== 'nothing') this.#acknowledge();
  }

  #take({ message, respond }: Incoming): boolean {
    if (message.method !== 'INFO' && message.method !== 'NOTIFY') return false;
    respond(200);
    const outcome = Number(/^SIP\/2\.0 (\d{3})/.exec(message.body)?.[1]);
    const { onTransferred, onTransferFailed } = this.#quirks;
    if (message.method === 'INFO' && /^Signal\s*=/im.test(message.body)) this.#keyPressed();
    else if (outcome >= 300 && !onTransferFailed) this.#acknowledge();
    else if (outcome >= 300 ? onTransferFailed === 'hang up' : outcome >= 200 && !onTransferred) this.#hangUp();
    return true;
  }
}
