// A flow carries whole messages between two transport addresses (RFC 5626 §2.1).
import { CallError } from '../errors.ts';
import type { Endpoint } from '../lines/line.ts';
import { hostAndPort } from '../network/host-address.ts';
import { isEncrypted, type Transport } from './uri.ts';

export interface Flow {
  readonly transport: Transport;
  readonly local: Endpoint;
  readonly remote: Endpoint;
  send(text: string): void;
  /** Why a connection carries nothing any more. */
  lost?: UnreachableError;
  /** Over UDP, the flow from the same socket to another address. */
  toward?(remote: Endpoint): Flow;
}

export interface FlowEvents {
  message(bytes: Buffer, flow: Flow): void;
  /** A connection ended, other than by the signal that closes everything. */
  dropped(flow: Flow, error: UnreachableError): void;
}

export interface TlsIdentity {
  /** Authorities to trust besides the usual ones, in PEM. */
  readonly ca?: string;
  /** This end's certificate and key, in PEM. */
  readonly certificate?: string;
}

/** One server could not be reached, so the next may be tried. */
export class UnreachableError extends CallError {}

export function placeOf(remote: Endpoint, transport: Transport): string {
  return `${hostAndPort(remote)} over ${transport.toUpperCase()}`;
}

/** An alert is the far end's objection to this end's certificate, and not the reverse. */
const UNTRUSTED = /^(?!.*_ALERT_).*(?:CERT|SELF_SIGNED|UNABLE_TO_VERIFY|INVALID_CA)/;

/** A server that wants this end's certificate may say no more than a closed connection does. */
function aboutOwnCertificate(transport: Transport): string {
  return isEncrypted(transport)
    ? ' If it asks for a certificate, give one that it trusts with --certificate FILE.'
    : '';
}

/** `heard`: something had come over the connection. */
export function dropped({ remote, transport }: Flow, heard: boolean): UnreachableError {
  return new UnreachableError(
    `The connection to ${placeOf(remote, transport)} was dropped. Check that server's log, and any firewall between.${heard ? '' : aboutOwnCertificate(transport)}`,
  );
}

/** The words for a socket's error. */
export function unreachable(cause: unknown, remote: Endpoint, transport: Transport): UnreachableError {
  const { code = '', message } = cause as Error & { code?: string };
  const place = placeOf(remote, transport);
  if (code === 'ECONNREFUSED' || (code === 'ECONNRESET' && transport === 'udp')) {
    return new UnreachableError(
      `Nothing is listening at ${place}. Check the address, port and transport, and that the agent is running.`,
    );
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return new UnreachableError(
      `The certificate of ${place} is for another name. Call it by the name on its certificate. (${message})`,
    );
  }
  if (UNTRUSTED.test(code)) {
    return new UnreachableError(
      `The certificate of ${place} is not trusted (${message}). If it has its own authority, give that with --ca FILE.`,
    );
  }
  const reason = code.startsWith('ERR_SSL') ? code : message;
  return new UnreachableError(
    `Could not connect to ${place} (${reason}). Check the port and transport, and any firewall.${aboutOwnCertificate(transport)}`,
  );
}
