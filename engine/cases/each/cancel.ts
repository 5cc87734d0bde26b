import { CallError } from '../../errors.ts';
import type { SipLine } from '../../lines/sip/line.ts';
import { msBetween } from '../../time.ts';
import type { Case } from '../case.ts';
import { accepted, exchanges, invitation, notAnswered } from '../judging/exchanges.ts';
import { between, fail, inconclusive, neverCame, pass } from '../judging/judgement.ts';
import { stoppedRtp } from '../judging/media.ts';
import { MARGIN_MS, RESPONSE_MS } from '../limits.ts';

/** A challenge often follows a 100 at once, and a CANCEL would only cross it. */
const AFTER_TRYING_MS = 100;
/** A final response this soon after the CANCEL may have left before that arrived. */
const CROSSING_MS = 500;

export const cancel: Case = {
  name: 'cancel',
  rule: 'The caller cancels before the answer. The agent must answer 2xx and 487, and send no RTP after that.',
  rfc: 'RFC 3261 §9.2',
  async dial({ place }) {
    const giveUp = new AbortController();
    const cancelled = new CallError('The call was cancelled.');
    let timer: NodeJS.Timeout | undefined;
    let opened: SipLine | undefined;
    const placed = place(
      {
        lingerMs: RESPONSE_MS + MARGIN_MS,
        opened(line) {
          opened = line;
          return line.negotiation.listen();
        },
        ignores(message) {
          if (message.kind !== 'response' || message.method !== 'INVITE') return false;
          clearTimeout(timer);
          const waitMs = message.status === 100 ? AFTER_TRYING_MS : 0;
          if (message.status < 200) timer = setTimeout(() => giveUp.abort(cancelled), waitMs);
          return false;
        },
      },
      { giveUp: giveUp.signal },
    );
    return placed.catch((error) => (error === cancelled && opened ? opened : Promise.reject(error)));
  },
  // It runs only where the agent answered before it could be cancelled.
  script: ({ line }) => line.negotiation.mute(),
  judge(call) {
    const invite = invitation(call) ?? notAnswered(call);
    const { final } = invite;
    const [exchange] = exchanges(call, 'caller', 'CANCEL');
    if (!exchange && (!final || final.message.status >= 300)) notAnswered(call);
    if (!exchange) inconclusive('It answered at once, so there was nothing to cancel.', invite.request, final);
    const { request } = exchange;
    if (final && final.message.status !== 487 && msBetween(request.atNs, final.atNs) < CROSSING_MS)
      inconclusive(`Its ${final.message.status} crossed the CANCEL.`, invite.request, request, final);
    const ok = accepted(call, exchange, 'the CANCEL').final;
    if (!final) neverCame(call, request, RESPONSE_MS, 'It accepted the CANCEL, but never ended the INVITE with 487.');
    if (final.message.status !== 487)
      fail(`It accepted the CANCEL, but ended the INVITE with ${final.message.status}, not 487.`, request, ok, final);
    stoppedRtp(call, final);
    return pass(`It ended the INVITE with 487 in ${between(request, final)}, and sent no RTP.`, request, ok, final);
  },
};
