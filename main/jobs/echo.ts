import { LONG_FOR_AN_INTERFACE_MS } from '../../calibration/device/calibrate-interface.ts';
import { ECHO_FORMAT } from '../../calibration/echo/record.ts';
import { storeEcho } from '../../calibration/echo/stored.ts';
import { timeEcho } from '../../calibration/echo/time-echo.ts';
import { validated } from '../../engine/errors.ts';
import { percentile, tidy } from '../../engine/statistics.ts';
import { thisHost } from '../../engine/this-host.ts';
import { requireAuthorisation } from './conduct.ts';
import { type EchoEvent, type EchoOptions, type EchoPath, echoOptionsSchema } from './device-options.ts';
import type { Job } from './job.ts';
import { callOptionsSchema } from './measure-options.ts';
import type { Route } from './routes/route.ts';
import { routeTo } from './routes/routes.ts';

/** Sidetone or a room's sound is back sooner than any phone gets to a service and back. */
const SIDETONE_MS = 20;

/** Whatever is not taken out of an interface's own delay makes it seem later. */
function sidetoneWithinMs({ line, point }: Route): number | undefined {
  if (line.kind !== 'device') return undefined;
  return SIDETONE_MS + (point.uncharacterised ? LONG_FOR_AN_INTERFACE_MS : (point.uncertainty_ms ?? 0));
}

/** Times the round trip to an echo service, and stores it, for later runs to report beside an agent's figure. */
export const echo: Job<EchoOptions, EchoEvent, EchoPath> = async (input, { signal, progress }) => {
  const { repeats, ...wanted } = validated(echoOptionsSchema, input, 'calibrate');
  const route = await routeTo(callOptionsSchema.parse(wanted));
  requireAuthorisation(route, wanted.authorised);
  const repeatsMs: (number | null)[] = [];
  const dialer = await route.open({ signal, progress() {} });
  await timeEcho(dialer, repeats, {
    signal,
    sidetoneWithinMs: sidetoneWithinMs(route),
    timed(roundTripMs) {
      const round_trip_ms = roundTripMs === null ? null : tidy(roundTripMs);
      progress({ type: 'echo', repeat: repeatsMs.push(round_trip_ms), round_trip_ms });
    },
  }).finally(() => dialer.close());
  const returned = repeatsMs.filter((ms) => ms !== null);
  const { uncharacterised } = route.point;
  const path: EchoPath = {
    format: ECHO_FORMAT,
    measured_unix_ms: Date.now(),
    host_id: thisHost().id,
    target: route.target,
    hosts: [...route.hosts],
    round_trip_ms: percentile(returned, 50),
    spread_ms: tidy(Math.max(...returned) - Math.min(...returned)),
    repeats_ms: repeatsMs,
    bound: uncharacterised ? 'upper-bound' : 'estimate',
    uncharacterised,
  };
  storeEcho(path);
  return path;
};
