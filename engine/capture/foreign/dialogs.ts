// The SIP calls in a capture, and the media addresses that each has named.
import { header, parameter, sdpIn, uriIn } from '../../sip/message.ts';
import { type AudioDescription, readSdp } from '../../sip/sdp.ts';
import { NS_PER_S, type Ns } from '../../time.ts';
import { endpointText, type Path, plainAddress } from '../pcap/datagrams.ts';
import type { CapturedSip } from '../pcap/sip-messages.ts';

/** Media may run on for a moment after the BYE. */
const LINGER_NS = 2 * NS_PER_S;
/** Only a server with one port for all its calls has more than one at an address. */
const MOST_AT_ONE_ADDRESS = 1000;
const MOST_MESSAGES = 2000;

export type Side = 'caller' | 'agent';

export interface DialogMessage extends CapturedSip {
  readonly from: Side;
  /** With its address as `endpointText` writes it. */
  readonly audio?: AudioDescription & { readonly at: string };
}

export interface Dialog {
  readonly invite: CapturedSip;
  /** False where the capture starts in mid-call, so that its first INVITE could be from either side. */
  readonly fromItsStart: boolean;
  readonly messages: DialogMessage[];
  /** The addresses that its session descriptions name. */
  readonly named: Set<string>;
  endedNs?: Ns;
}

const tagOf = ({ message }: CapturedSip, name: 'From' | 'To'): string | undefined =>
  parameter(header(message, name), 'tag');

/** Whether a message is an INVITE outside any dialog. */
export function opensCall(sip: CapturedSip): boolean {
  return sip.message.kind === 'request' && sip.message.method === 'INVITE' && tagOf(sip, 'To') === undefined;
}

/** The URI of one side, without parameters or a password. */
export function identityOf({ invite }: Dialog, side: Side): string {
  const uri = uriIn(header(invite.message, side === 'caller' ? 'From' : 'To') ?? '');
  return uri.split(/[;?]/, 1)[0].replace(/^(sips?:[^:@]*):[^@]*@/i, '$1@');
}

function audioOf(sip: CapturedSip): DialogMessage['audio'] {
  const text = sdpIn(sip.message);
  const audio = text ? readSdp(text) : undefined;
  return audio && { ...audio, at: endpointText({ address: plainAddress(audio.address), port: audio.port }) };
}

export class Dialogs {
  readonly all: Dialog[] = [];
  readonly #byCallId = new Map<string, Dialog>();
  readonly #byAddress = new Map<string, Dialog[]>();

  /** Says which media address the message names, and for which dialog. */
  add(sip: CapturedSip): { readonly dialog: Dialog; readonly at: string } | undefined {
    const { message } = sip;
    const dialog = this.#dialogOf(sip);
    if (!dialog || dialog.messages.length >= MOST_MESSAGES) return undefined;
    const callerAsks = tagOf(sip, 'From') === tagOf(dialog.invite, 'From');
    const audio = audioOf(sip);
    dialog.messages.push({ ...sip, from: callerAsks === (message.kind === 'request') ? 'caller' : 'agent', audio });
    if (message.method === 'BYE') dialog.endedNs ??= sip.atNs;
    if (!audio) return undefined;
    dialog.named.add(audio.at);
    const others = this.#alive(audio.at, sip.atNs).filter((other) => other !== dialog);
    this.#byAddress.set(audio.at, [...others.slice(-MOST_AT_ONE_ADDRESS), dialog]);
    return { dialog, at: audio.at };
  }

  /** The call that a stream belongs to: the latest to name both its ends, or else one of them. */
  ownerOf({ source, destination }: Path, atNs: Ns): Dialog | undefined {
    const [from, to] = [source, destination].map((end) => this.#alive(endpointText(end), atNs));
    const both = to.findLast(({ named }) => named.has(endpointText(source)));
    const latest = [...from.slice(-1), ...to.slice(-1)].sort((one, other) => other.invite.atNs - one.invite.atNs);
    // An address that only one call has named says more than one that many share.
    if (from.length > 0 && to.length > 0 && from.length !== to.length)
      return both ?? (from.length < to.length ? from : to).at(-1);
    return both ?? latest[0];
  }

  #alive(address: string, atNs: Ns): Dialog[] {
    return (this.#byAddress.get(address) ?? []).filter(
      ({ endedNs }) => endedNs === undefined || atNs < endedNs + LINGER_NS,
    );
  }

  #dialogOf(sip: CapturedSip): Dialog | undefined {
    const { message } = sip;
    const known = this.#byCallId.get(message.callId);
    if (message.kind !== 'request' || message.method !== 'INVITE') return known;
    const fromItsStart = opensCall(sip);
    // Test tools use a Call-ID again once its call is over.
    if (known && !(fromItsStart && sip.atNs > (known.endedNs ?? Number.POSITIVE_INFINITY))) return known;
    const dialog: Dialog = { invite: sip, fromItsStart, messages: [], named: new Set() };
    this.#byCallId.set(message.callId, dialog);
    this.all.push(dialog);
    return dialog;
  }
}
