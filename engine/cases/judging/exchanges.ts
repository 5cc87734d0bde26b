// The SIP of a call, as requests with their responses.

import { header, parameter, type SipRequest, type SipResponse, sdpIn } from '../../sip/message.ts';
import { type AudioDescription, readSdp } from '../../sip/sdp.ts';
import { RESPONSE_MS } from '../limits.ts';
import type { CaseRecord, Side, SipPacket } from '../record.ts';
import { cutShort, fail, inconclusive, neverCame, spanInWords } from './judgement.ts';

export type Response = SipPacket<SipResponse>;

export interface Exchange {
  readonly request: SipPacket<SipRequest>;
  /** The request's retransmissions. */
  readonly repeats: readonly SipPacket[];
  readonly responses: readonly Response[];
  readonly final: Response | undefined;
}

export interface Accepted extends Exchange {
  readonly final: Response;
}

/** The request is then made again, with credentials or a longer session timer. */
const TRY_AGAIN = [401, 407, 422];

/** One side's requests of a method, without those that were only a first try. */
export function exchanges({ sip }: Pick<CaseRecord, 'sip'>, from: Side, method: string): Exchange[] {
  const related = sip.filter(
    (packet) => packet.message.method === method && (packet.from === from) === (packet.message.kind === 'request'),
  );
  const all = [...Map.groupBy(related, ({ message }) => `${message.cseq} ${message.callId}`).values()].flatMap(
    (packets) => {
      const [request, ...repeats] = packets.filter((each): each is SipPacket<SipRequest> => each.from === from);
      const responses = packets.filter((each): each is Response => each.from !== from);
      return request
        ? { request, repeats, responses, final: responses.find(({ message }) => message.status >= 200) }
        : [];
    },
  );
  return all.filter(({ final }, at) => at === all.length - 1 || !TRY_AGAIN.includes(final?.message.status ?? 0));
}

export function toTagOf({ message }: SipPacket): string | undefined {
  return parameter(header(message, 'To'), 'tag');
}

/** The INVITE that began the call, after any challenge or redirection. */
export function invitation(call: Pick<CaseRecord, 'sip'>): Exchange | undefined {
  return exchanges(call, 'caller', 'INVITE').findLast(({ request }) => !toTagOf(request));
}

export function reinvites(call: CaseRecord): Exchange[] {
  return exchanges(call, 'caller', 'INVITE').filter(({ request }) => toTagOf(request));
}

export function isAccepted(exchange: Exchange | undefined): exchange is Accepted {
  return exchange?.final !== undefined && exchange.final.message.status < 300;
}

export function agentBye(call: CaseRecord): SipPacket | undefined {
  return exchanges(call, 'agent', 'BYE')[0]?.request;
}

export function audioIn(packet: SipPacket | undefined): AudioDescription | undefined {
  const sdp = packet && sdpIn(packet.message);
  return sdp === undefined ? undefined : readSdp(sdp);
}

/** The agent's description, which a reliable provisional response may have carried ahead of the 2xx. */
export function agentAudio({ responses }: Exchange): AudioDescription | undefined {
  return audioIn(responses.findLast((response) => audioIn(response)));
}

export function notAnswered(call: CaseRecord, reason = call.failure): never {
  const invite = invitation(call);
  inconclusive(`The call was not answered. ${reason ?? ''}`.trim(), invite?.request, invite?.final);
}

/** Demands a call to judge. */
export function answered(call: CaseRecord): Accepted {
  const invite = invitation(call);
  return isAccepted(invite) ? invite : notAnswered(call);
}

/** Demands a 2xx. `what` names the request, as in "the hold". */
export function accepted(call: CaseRecord, exchange: Exchange | undefined, what: string): Accepted {
  if (!exchange) cutShort(call, what, agentBye(call));
  const { request, final } = exchange;
  if (!final) neverCame(call, request, RESPONSE_MS, `It did not answer ${what} within ${spanInWords(RESPONSE_MS)}.`);
  const { status } = final.message;
  const bye = agentBye(call);
  if (status === 491) inconclusive(`Its own re-INVITE crossed ${what}.`, request, final);
  if (status === 481 && bye && bye.atNs < final.atNs) inconclusive(`Its own BYE crossed ${what}.`, request, bye, final);
  if (status >= 300) fail(`It refused ${what} with ${status}.`, request, final);
  return { ...exchange, final };
}

/** Demands an SDP with an audio stream. */
export function described(exchange: Accepted, role: 'answer' | 'offer'): AudioDescription {
  const { request, final } = exchange;
  const audio = agentAudio(exchange);
  if (!audio) fail(`Its ${final.message.status} carries no SDP ${role}.`, request, final);
  if (audio.port === 0) fail(`Its SDP ${role} refuses the audio stream, with port 0.`, request, final);
  return audio;
}
