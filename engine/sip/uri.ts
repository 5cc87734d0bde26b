// Where a SIP URI leads (RFC 3261 §19.1).
import { InputError } from '../errors.ts';
import { parameter } from './message.ts';
import { blankSecrets } from './secrets.ts';

const TRANSPORTS = ['udp', 'tcp', 'tls', 'ws', 'wss'] as const;
export type Transport = (typeof TRANSPORTS)[number];

export const DEFAULT_PORTS: Record<Transport, number> = { udp: 5060, tcp: 5060, tls: 5061, ws: 80, wss: 443 };

export interface SipUri {
  readonly text: string;
  readonly scheme: 'sip' | 'sips';
  readonly user?: string;
  /** An IPv6 address has no brackets here. */
  readonly host: string;
  readonly port?: number;
  /** Undefined where the URI leaves it to DNS. */
  readonly transport?: Transport;
}

const URI =
  /^(sips?):(?:([\w\-.!~*'()&=+$,;?/%]+)@)?(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?(;[\w\-.!~*'()%[\]/:&+$;=]*)?$/i;

export function isEncrypted(transport: Transport | undefined): boolean {
  return transport === 'tls' || transport === 'wss';
}

export function readSipUri(text: string): SipUri | undefined {
  const match = URI.exec(text);
  if (!match) return undefined;
  const [, schemeText, user, ipv6, name, portText, parameters] = match;
  const scheme = schemeText.toLowerCase() === 'sips' ? 'sips' : 'sip';
  const port = portText === undefined ? undefined : Number(portText);
  const asked = parameter(parameters, 'transport')?.toLowerCase();
  const known = TRANSPORTS.find((transport) => transport === asked);
  if ((asked !== undefined && !known) || (port ?? 0) > 65_535 || (scheme === 'sips' && known === 'udp'))
    return undefined;
  const transport = scheme === 'sip' ? known : known?.startsWith('ws') ? 'wss' : 'tls';
  return { text: scheme + text.slice(scheme.length), scheme, user, host: ipv6 ?? name, port, transport };
}

/** The same for a URI that the user gave. */
export function parseSipUri(text: string): SipUri {
  const shown = blankSecrets(text);
  if (/^sips?:[^@[]*:[^@]*@/i.test(text)) {
    throw new InputError(
      'A password does not belong in a SIP address. Put it in TURNSCOPE_SIP_PASSWORD, and give --user.',
    );
  }
  // A dial string's # has to be escaped, and nobody types it so.
  const uri = readSipUri(text.trim().replaceAll('#', '%23'));
  if (uri) return uri;
  throw new InputError(
    `"${shown}" is not a SIP address. Write it like sip:agent@example.com:5060;transport=tcp (or udp, tls, ws, wss).`,
  );
}
