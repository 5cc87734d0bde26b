import { UnreachableError } from './flow.ts';
import type { Leg } from './leg.ts';
import { type Directory, locate } from './locate.ts';
import type { SipStack } from './stack.ts';
import type { SipUri } from './uri.ts';

export interface Way {
  readonly uri: SipUri;
  readonly proxy?: SipUri;
  readonly directory?: Directory;
}

/** Settles as the work does, or with the signal's reason if that comes first. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Runs `attempt` on a leg to each of a URI's servers in turn, until one can be reached (RFC 3263 §4.3). */
export async function reach<Result>(
  stack: SipStack,
  { uri, proxy, directory }: Way,
  signal: AbortSignal,
  attempt: (leg: Leg) => Promise<Result>,
): Promise<Result> {
  let firstFailure: unknown;
  for (const hop of await unlessAborted(locate(proxy ?? uri, directory), signal)) {
    try {
      const leg = stack.openLeg(await unlessAborted(stack.flowTo(hop), signal));
      leg.wire.scheme = uri.scheme;
      leg.wire.pinned = proxy !== undefined;
      if (proxy) leg.core.configuration.routeSet = [`<${proxy.text}${/;lr\b/i.test(proxy.text) ? '' : ';lr'}>`];
      return await attempt(leg);
    } catch (error) {
      if (!(error instanceof UnreachableError)) throw error;
      firstFailure ??= error;
    }
  }
  throw firstFailure;
}
