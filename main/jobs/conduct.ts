// Calling someone else's system needs their permission. The user confirms that once for each host.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../engine/errors.ts';
import { isThisMachine } from '../../engine/network/host-address.ts';
import { sha256Of } from '../../engine/sha256.ts';
import { writeWhole } from '../../native/files.ts';
import { homeFolder, homePath } from '../../native/home.ts';
import type { Route } from './routes/route.ts';

const FOLDER = 'authorised';
const OUTSIDE_CALLS_PER_S = 1;
const LOCAL_CALLS_PER_S = 100;

function fileName(host: string): string {
  return sha256Of(host.toLowerCase());
}

function outsideHosts(route: Route): string[] {
  return route.hosts.filter((host) => !isThisMachine(host));
}

/** The hosts that the user must first confirm that they may call. */
export function unconfirmedHosts(route: Route): string[] {
  return outsideHosts(route).filter((host) => !existsSync(homePath(FOLDER, fileName(host))));
}

/** Refuses a route to an unconfirmed host, unless the user confirms it now, which is then remembered. */
export function requireAuthorisation(route: Route, confirmed: boolean): void {
  const hosts = unconfirmedHosts(route);
  if (hosts.length > 0 && !confirmed) {
    throw new InputError(
      `${hosts.join(' and ')} is outside this machine. If you are authorised to place test calls to it, add --authorised.`,
    );
  }
  for (const host of hosts) writeWhole(join(homeFolder(FOLDER), fileName(host)), `${host}\n`);
}

export function defaultCallsPerS(route: Route): number {
  return outsideHosts(route).length > 0 ? OUTSIDE_CALLS_PER_S : LOCAL_CALLS_PER_S;
}
