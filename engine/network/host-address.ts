import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { isIP, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';
import { CallError } from '../errors.ts';
import type { Endpoint } from '../lines/line.ts';

/** A URL's host without the brackets of an IPv6 address. */
export function bareHost(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

export function hostAndPort({ address, port }: Endpoint): string {
  return `${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

export async function resolveHost(host: string): Promise<string> {
  try {
    return (await lookup(bareHost(host), { verbatim: false })).address;
  } catch {
    throw new CallError(`No address was found for ${host}. Check its spelling, and this machine's DNS.`);
  }
}

/** The address of this host from which packets to another would leave. Nothing is sent to find it. */
export async function localAddressToward(remote: Endpoint): Promise<string> {
  const probe = createSocket(isIPv6(remote.address) ? 'udp6' : 'udp4');
  try {
    probe.connect(remote.port, remote.address);
    await once(probe, 'connect');
    return probe.address().address;
  } catch {
    throw new CallError(`This machine has no route to ${remote.address}. Check its network.`);
  } finally {
    probe.close();
  }
}

/** Whether a host is plainly this machine. Any other name counts as outside, whatever it resolves to today. */
export function isThisMachine(host: string): boolean {
  const name = bareHost(host).toLowerCase();
  if (!ipaddr.isValid(name)) return name === 'localhost';
  const address = ipaddr.process(name);
  const own = Object.values(networkInterfaces()).flatMap((entries) => entries?.map((entry) => entry.address) ?? []);
  return address.range() === 'loopback' || own.includes(address.toString());
}

const PRIVATE_RANGES = ['private', 'carrierGradeNat', 'linkLocal', 'uniqueLocal', 'unspecified'];

/** How far a numeric address reaches. */
export function scopeOf(address: string): 'loopback' | 'private' | 'public' {
  const range = ipaddr.process(address).range();
  if (range === 'loopback') return 'loopback';
  return PRIVATE_RANGES.includes(range) ? 'private' : 'public';
}

/** The one way to write a numeric address, so that two can be compared. A name gives undefined. */
export function numericAddress(host: string): string | undefined {
  return isIP(host) ? ipaddr.process(host).toString() : undefined;
}

export function isWildcard(address: string): boolean {
  return address === '0.0.0.0' || address === '::';
}
