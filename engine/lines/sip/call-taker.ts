// For agents that dial out: each call of a run is the next one that comes in.
import { CallError } from '../../errors.ts';
import { blankSecrets } from '../../sip/secrets.ts';
import type { Dialer } from '../line.ts';
import type { SipLine } from './line.ts';
import type { SipListener } from './listener.ts';

const WAIT_S = 600;

export function callTaker(listener: SipListener, sampleRateHz: number, waitS = WAIT_S): Dialer<SipLine> {
  const words = `No call came to ${blankSecrets(listener.address)} in ${waitS} s. Have the agent call it, or raise --ring-timeout.`;
  return {
    waitsToBeCalled: true,
    sampleRateHz,
    async dial(context, signal) {
      const late = new AbortController();
      const timer = setTimeout(() => late.abort(), waitS * 1000);
      const behave = (): object => {
        clearTimeout(timer);
        return {};
      };
      try {
        return await listener.accept(context, AbortSignal.any([signal, late.signal]), behave);
      } catch (error) {
        throw late.signal.aborted ? new CallError(words) : error;
      } finally {
        clearTimeout(timer);
      }
    },
    close: () => listener.close(),
  };
}
