// What the cases that lose a message share.
import type { SipLine } from '../lines/sip/line.ts';
import { headerList, type SipMessage } from '../sip/message.ts';
import type { Caller } from './caller.ts';
import type { Dialling } from './case.ts';
import { answered, type Exchange } from './judging/exchanges.ts';
import { between, doesNotApply, inTime, type Judgement, neverCame, pass } from './judging/judgement.ts';
import type { CaseRecord } from './record.ts';

const REPEAT_MS = 1000;

/** Why losing a message tests nothing of the agent on the path that this one took, if so. */
function obstacleIn(message: SipMessage): string | undefined {
  const vias = headerList(message, 'Via');
  if (!/^SIP\/2\.0\/UDP/i.test(vias[0] ?? '')) return 'Only UDP repeats messages, and this call did not use it.';
  const proxied = vias.length > 1 || headerList(message, 'Record-Route').length > 0;
  return proxied ? "A proxy stands between, and repeats messages in the agent's place." : undefined;
}

export function isDirectUdp(message: SipMessage): boolean {
  return obstacleIn(message) === undefined;
}

export function canLoseMessages({ received }: Caller): boolean {
  return received.every(isDirectUdp);
}

/** Demands UDP straight to the agent. */
export function lossApplies(call: CaseRecord): void {
  for (const packet of call.sip) {
    const obstacle = packet.from === 'agent' && obstacleIn(packet.message);
    if (obstacle) doesNotApply(obstacle, packet);
  }
}

/** Places a call in which the first request of a method is lost. */
export function losingFirst(method: string): (dialling: Dialling) => Promise<SipLine> {
  return ({ place }) => {
    let seen = 0;
    return place({
      ignores: (message) =>
        message.kind === 'request' && message.method === method && ++seen === 1 && isDirectUdp(message),
    });
  };
}

export function judgeRepeat(call: CaseRecord, find: () => Exchange): Judgement {
  answered(call);
  lossApplies(call);
  const { request, repeats } = find();
  const { method } = request.message;
  const lost = { ...request, label: `lost ${method}` };
  if (repeats.length === 0) neverCame(call, lost, REPEAT_MS, `It never sent the lost ${method} again.`);
  inTime(call, lost, repeats[0], REPEAT_MS, 'It sent it again');
  return pass(`It sent the lost ${method} again after ${between(lost, repeats[0])}.`, lost, repeats[0]);
}
