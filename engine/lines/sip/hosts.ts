import { parseSipUri } from '../../sip/uri.ts';
import { proxyFor } from './account.ts';
import type { SipOptions } from './options.ts';

/** Every host that calls to a target go to. */
export function sipHosts(target: string, sip: SipOptions): string[] {
  const uri = parseSipUri(target);
  return [...new Set([uri.host, proxyFor(uri, sip)?.host ?? uri.host])];
}
