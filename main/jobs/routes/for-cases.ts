// The way to a target for the cases, which need more of a dialer than other runs do.
import { startResponder } from '../../../calibration/responder/start.ts';
import { InputError } from '../../../engine/errors.ts';
import { createSipDialer, type SipDialer } from '../../../engine/lines/sip/dialer.ts';
import type { SipLine } from '../../../engine/lines/sip/line.ts';
import type { SipOptions } from '../../../engine/lines/sip/options.ts';
import { CALLER_SESSION } from '../../../engine/rtp/session.ts';
import type { CallOptions } from '../measure-options.ts';
import { isReference, offered, referenceRoute, sipRoute } from './over-rtp.ts';
import type { Route } from './route.ts';

export interface CaseRoute extends Route<SipLine> {
  /** Once the route is open. */
  dialer(overTcp: boolean): SipDialer;
}

/** The responder greets at once, and never pauses for long. */
const REFERENCE_MANNERS = { greetingWaitMs: 1500, quietMs: 700, patienceMs: 0 };
const UDP = /;transport=udp\b/i;

/** The target, and any proxy, with TCP in place of UDP. A connection of another kind stays as it is. */
function onConnection(target: string, sip: SipOptions): [string, SipOptions] {
  const proxy = sip.proxy?.replace(UDP, ';transport=tcp');
  const plain = target.replace(UDP, '');
  const connected = /^sips:|;transport=/i.test(plain);
  return [connected ? plain : `${plain};transport=tcp`, { ...sip, proxy, register: false }];
}

export async function caseRoute(options: CallOptions, transferLine: string | undefined): Promise<CaseRoute> {
  const { target, stimuli } = options;
  const own = isReference(target);
  if (!own && !/^sips?:/i.test(target))
    throw new InputError('The cases test SIP, so their target must be sip:USER@HOST, sips:USER@HOST or reference.');
  const route = await (own ? referenceRoute : sipRoute)(options);
  const sip = own ? { srtp: options.sip.srtp, ptimeMs: options.sip.ptimeMs } : options.sip;
  const dialers: SipDialer[] = [];
  return {
    ...route,
    ...(own && { manners: REFERENCE_MANNERS }),
    dialer: (overTcp) => dialers[Number(overTcp)],
    async open() {
      const responder = own ? await startResponder({ stimuli, transferLine, leadMs: 200 }) : undefined;
      const address = responder?.address ?? target;
      for (const [to, how] of [[address, sip] as const, onConnection(address, sip)])
        dialers.push(createSipDialer(to, offered(options), CALLER_SESSION, how));
      return {
        ...dialers[0],
        async close() {
          await Promise.all(dialers.map((dialer) => dialer.close())).finally(responder?.stop);
        },
      };
    },
  };
}
