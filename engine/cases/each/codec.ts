import { CODECS } from '../../audio/codecs.ts';
import { afterMs, type Ns } from '../../time.ts';
import type { Case } from '../case.ts';
import { type Accepted, accepted, answered, audioIn, described, reinvites } from '../judging/exchanges.ts';
import { fail, inconclusive, pass } from '../judging/judgement.ts';
import { codecsIn, rtpIn } from '../judging/media.ts';
import { heldUpMs } from '../judging/profile.ts';
import { RTP_STOP_MS, RTP_WATCH_MS } from '../limits.ts';
import type { CaseRecord, Moment } from '../record.ts';
import { unusualInvite } from '../unusual-invite.ts';

type Law = 'pcmu' | 'pcma';
const COMFORT_NOISE = 13;

/** Demands that the one codec of an offer is answered, and that no other is sent from an instant on. */
function usedOffered(call: CaseRecord, exchange: Accepted, fromNs: Ns): Moment | undefined {
  const { request, final } = exchange;
  const offer = audioIn(request) ?? inconclusive('The capture holds no offer.', request);
  const [wanted] = codecsIn(offer);
  const answer = described(exchange, 'answer');
  const named = codecsIn(answer);
  if (!named.includes(wanted))
    fail(`It answered an offer of ${wanted} with ${named.join(', ') || 'no codec'}.`, request, final);
  const agreed = [COMFORT_NOISE, ...offer.formats.map(({ payloadType }) => payloadType)];
  const packets = rtpIn(call, fromNs);
  const other = packets.find(({ payloadType }) => !agreed.includes(payloadType));
  if (other) {
    const name = Object.values(CODECS).find(({ payloadType }) => payloadType === other.payloadType)?.sdpName;
    const label = name ?? `payload type ${other.payloadType}`;
    fail(`It agreed to ${wanted}, but sent ${label}.`, request, final, { ...other, label });
  }
  const first = packets.find(({ payloadType }) => payloadType === offer.formats[0].payloadType);
  return first && { ...first, label: wanted };
}

function oneLaw(law: Law): Case {
  const { sdpName } = CODECS[law];
  return unusualInvite({
    name: `codec-${law}`,
    rule: `The caller offers only ${sdpName}. The agent must answer, and reply in it.`,
    rfc: 'RFC 3264 §6.1',
    what: `an offer of only ${sdpName}`,
    behaviour: { codecs: [law] },
    demands: (call, invite) => usedOffered(call, invite, invite.final.atNs),
  });
}

export const codecPcmu = oneLaw('pcmu');
export const codecPcma = oneLaw('pcma');

export const codecChange: Case = {
  name: 'codec-change',
  rule: 'The caller re-INVITEs with the other law of G.711. The agent must accept it, and use it.',
  rfc: 'RFC 3264 §8.3.2',
  dial: ({ place }) => place({ codecs: ['pcmu', 'pcma'] }),
  async script(caller) {
    const { line } = caller;
    await caller.awaitGreeting();
    const other: Law = line.negotiation.media?.formats[0].codec === 'pcmu' ? 'pcma' : 'pcmu';
    if (!(await caller.request(line.reinvite({ codecs: [other] })))) return;
    // The question is for an agent that sends nothing in silence.
    await caller.ask();
    await caller.pause(RTP_WATCH_MS - RTP_STOP_MS);
  },
  judge(call) {
    answered(call);
    const change = accepted(call, reinvites(call)[0], 'the change of codec');
    const { request, final } = change;
    const dueNs = afterMs(final.atNs, RTP_STOP_MS);
    const used = usedOffered(call, change, afterMs(dueNs, heldUpMs(call, 'agent', final.atNs, dueNs)));
    if (used) return pass(`It accepted ${used.label}, and sent only that.`, request, final, used);
    if (rtpIn(call, call.sip[0].atNs, request.atNs).length > 0)
      fail('It accepted the change of codec, but sent no audio after it.', request, final);
    inconclusive('It accepted the change of codec, but never sent any RTP.', request, final);
  },
};
