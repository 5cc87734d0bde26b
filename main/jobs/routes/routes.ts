import { InputError } from '../../../engine/errors.ts';
import { blankSecrets } from '../../../engine/sip/secrets.ts';
import type { CallOptions } from '../measure-options.ts';
import type { Route, RouteMaker } from './route.ts';

/** Each kind of target is loaded only when it is called. */
const ROUTES: readonly (readonly [RegExp, () => Promise<RouteMaker>])[] = [
  [/^reference$/i, async () => (await import('./over-rtp.ts')).referenceRoute],
  [/^sips?:/i, async () => (await import('./over-rtp.ts')).sipRoute],
  [/^command:/i, async () => (await import('./by-command.ts')).commandRoute],
  [/^rtp:/i, async () => (await import('./over-rtp.ts')).bareRtpRoute],
  [/^wss?:/i, async () => (await import('./over-websocket.ts')).websocketRoute],
  [/^device:/i, async () => (await import('./over-device.ts')).deviceRoute],
];

export async function routeTo(options: CallOptions): Promise<Route> {
  const load = ROUTES.find(([scheme]) => scheme.test(options.target))?.[1];
  if (!load)
    throw new InputError(
      `${blankSecrets(options.target)} is not a target. Give reference, sip:USER@HOST, sips:USER@HOST, rtp://HOST:PORT, ws://…, wss://…, device:NAME or command:COMMAND.`,
    );
  const route = await (await load())(options);
  if (options.mockEngine === undefined) return route;
  return (await import('./with-mock-engine.ts')).withMockEngine(route, options.mockEngine, options);
}
