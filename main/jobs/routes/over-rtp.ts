// The targets whose audio is RTP.
import type { ResponderInput } from '../../../calibration/responder/options.ts';
import { startResponder } from '../../../calibration/responder/start.ts';
import { rtpConditions, sweepRtp } from '../../../calibration/rtp-sweep.ts';
import { instrumentError } from '../../../calibration/summary.ts';
import { CODECS, type CodecName } from '../../../engine/audio/codecs.ts';
import { createRtpDialer } from '../../../engine/lines/rtp/dialer.ts';
import { parseRtpUrl, RTP_ENDPOINT } from '../../../engine/lines/rtp/line.ts';
import { proxyFor } from '../../../engine/lines/sip/account.ts';
import { callTaker } from '../../../engine/lines/sip/call-taker.ts';
import { createSipDialer } from '../../../engine/lines/sip/dialer.ts';
import { createSipListener } from '../../../engine/lines/sip/listener.ts';
import { CALLER_SESSION } from '../../../engine/rtp/session.ts';
import { blankSecrets } from '../../../engine/sip/secrets.ts';
import { parseSipUri } from '../../../engine/sip/uri.ts';
import type { CallOptions } from '../measure-options.ts';
import { calibrated } from './calibrated.ts';
import type { Route } from './route.ts';

/** Plausible for an agent, and no multiple of a frame. */
export const REFERENCE_DELAYS_MS = [457, 353, 806, 613, 529];

export function offered({ codec }: CallOptions): [CodecName, ...CodecName[]] {
  return codec ? [codec] : ['pcmu', 'pcma'];
}

function overRtp(options: CallOptions, target: 'reference' | 'real'): Pick<Route, 'line' | 'point' | 'calibrations'> {
  const codecs = offered(options);
  return {
    ...RTP_ENDPOINT,
    async calibrations(control) {
      const applied = [];
      for (const profile of options.profiles) {
        const sweep = {
          codec: codecs[0],
          profile,
          concurrency: Math.min(options.concurrency, options.calls * options.profiles.length),
        };
        const calibration = await calibrated(await rtpConditions(sweep), (watch) => sweepRtp(sweep, watch), control);
        if (!calibration) continue;
        const error = instrumentError(calibration, target);
        applied.push(...codecs.map((codec) => ({ ...error, profile, codec: CODECS[codec].sdpName })));
      }
      return applied;
    },
  };
}

export async function bareRtpRoute(options: CallOptions): Promise<Route> {
  const { target } = options;
  const dialer = createRtpDialer(target, offered(options), CALLER_SESSION);
  return { ...overRtp(options, 'real'), target, hosts: [parseRtpUrl(target).host], open: async () => dialer };
}

export async function sipRoute(options: CallOptions): Promise<Route> {
  const { target, sip } = options;
  const uri = parseSipUri(target);
  const takeCalls: Route['open'] = async ({ progress }) => {
    const listener = await createSipListener(target, offered(options), CALLER_SESSION, sip);
    progress({ type: 'waiting', address: blankSecrets(listener.address) });
    return callTaker(listener, CODECS[offered(options)[0]].sampleRateHz, sip.ringTimeoutS);
  };
  const hosts = [uri.host, proxyFor(uri, sip)?.host].filter((host) => host !== undefined);
  return {
    ...overRtp(options, 'real'),
    target: blankSecrets(uri.text),
    hosts: sip.takeCall && !sip.register ? [] : hosts,
    open: sip.takeCall ? takeCalls : async () => createSipDialer(target, offered(options), CALLER_SESSION, sip),
  };
}

export const isReference = (target: string): boolean => /^reference$/i.test(target);

export async function referenceRoute(options: CallOptions, responding: ResponderInput = {}): Promise<Route> {
  const codecs = offered(options);
  return {
    ...overRtp(options, 'reference'),
    target: 'reference',
    hosts: [],
    // It does not greet, and gives no holding line.
    manners: { greetingWaitMs: 300, quietMs: 300, patienceMs: 0 },
    async open() {
      const responder = await startResponder({
        delaysMs: REFERENCE_DELAYS_MS,
        stimuli: options.stimuli,
        codecs,
        leadMs: 200,
        ...responding,
      });
      const { srtp, ptimeMs, rtpPorts } = options.sip;
      const dialer = createSipDialer(responder.address, codecs, CALLER_SESSION, { srtp, ptimeMs, rtpPorts });
      return {
        sampleRateHz: dialer.sampleRateHz,
        dial: (context, signal) => dialer.dial(context, signal),
        close: () => dialer.close().finally(responder.stop),
      };
    },
  };
}
