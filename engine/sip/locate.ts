// From a URI to the servers to try, in order (RFC 3263 §4, without NAPTR).
import type { SrvRecord } from 'node:dns';
import dns from 'node:dns/promises';
import { CallError } from '../errors.ts';
import type { Endpoint } from '../lines/line.ts';
import { numericAddress } from '../network/host-address.ts';
import { parameter } from './message.ts';
import { DEFAULT_PORTS, type SipUri, type Transport } from './uri.ts';

export interface Hop extends Endpoint {
  readonly transport: Transport;
  /** The name that its certificate must bear: the URI's, never one that DNS gave (RFC 5922 §4). */
  readonly host: string;
  /** For a WebSocket, from the URI's `ws-path`. */
  readonly path: string;
}

export interface Directory {
  services(name: string): Promise<SrvRecord[]>;
  addresses(host: string): Promise<string[]>;
}

export const SYSTEM_DIRECTORY: Directory = {
  services: (name) => new dns.Resolver({ timeout: 2000, tries: 2 }).resolveSrv(name),
  addresses: async (host) =>
    (await dns.lookup(host, { all: true })).sort((a, b) => a.family - b.family).map(({ address }) => address),
};

const SERVICES = [
  { transport: 'udp', prefix: '_sip._udp' },
  { transport: 'tcp', prefix: '_sip._tcp' },
  { transport: 'tls', prefix: '_sips._tcp' },
] as const;

interface Server {
  readonly name: string;
  readonly port: number;
  readonly transport: Transport;
}

/** By priority, and within one at random by weight (RFC 2782). */
function inOrder(records: readonly SrvRecord[]): SrvRecord[] {
  return records
    .map((record) => ({ record, draw: -Math.log(Math.random()) / (record.weight + 0.01) }))
    .sort((a, b) => a.record.priority - b.record.priority || a.draw - b.draw)
    .map(({ record }) => record);
}

async function serversOf({ host, port, transport }: SipUri, directory: Directory): Promise<Server[]> {
  const literal = port !== undefined || numericAddress(host) || host === 'localhost';
  const wanted = SERVICES.filter((service) => !literal && service.transport === (transport ?? service.transport));
  const found = await Promise.all(
    wanted.map(async (service) => {
      const records = await directory.services(`${service.prefix}.${host}`).catch(() => []);
      return inOrder(records).map(({ name, port }) => ({ name, port, transport: service.transport }));
    }),
  );
  const listed = found.flat().filter(({ name }) => name);
  return listed.length > 0
    ? listed
    : [{ name: host, port: port ?? DEFAULT_PORTS[transport ?? 'udp'], transport: transport ?? 'udp' }];
}

export async function locate(uri: SipUri, directory: Directory = SYSTEM_DIRECTORY): Promise<Hop[]> {
  const path = parameter(uri.text, 'ws-path') ?? '/';
  const hops = await Promise.all(
    (await serversOf(uri, directory)).map(async ({ name, port, transport }) => {
      const numeric = numericAddress(name);
      const addresses = numeric ? [numeric] : await directory.addresses(name).catch(() => []);
      return addresses.map((address) => ({ address, port, transport, host: uri.host, path }));
    }),
  );
  if (hops.flat().length === 0) throw new CallError(`The name ${uri.host} was not found in DNS. Check its spelling.`);
  return hops.flat();
}
