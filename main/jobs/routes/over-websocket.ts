import { sweepWebsocket, websocketConditions } from '../../../calibration/mock-engine/sweep.ts';
import { instrumentError } from '../../../calibration/summary.ts';
import {
  createWebsocketDialer,
  parseWebsocketUrl,
  refuseProfiles,
  WEBSOCKET_ENDPOINT,
  wireFormatFor,
} from '../../../engine/lines/websocket/dialer.ts';
import { withoutSecrets } from '../../../engine/lines/websocket/secrets.ts';
import { bareHost } from '../../../engine/network/host-address.ts';
import type { CallOptions } from '../measure-options.ts';
import { calibrated } from './calibrated.ts';
import type { Route } from './route.ts';

export async function websocketRoute(options: CallOptions): Promise<Route> {
  const { target, websocket, profiles } = options;
  const url = parseWebsocketUrl(target);
  const { codec } = wireFormatFor(options.codec, websocket);
  refuseProfiles(profiles);
  return {
    ...WEBSOCKET_ENDPOINT,
    target: withoutSecrets(target),
    hosts: [bareHost(url.hostname)],
    async calibrations(control) {
      const sweep = { codec, concurrency: Math.min(options.concurrency, options.calls) };
      const calibration = await calibrated(
        await websocketConditions(sweep),
        (watch) => sweepWebsocket(sweep, watch),
        control,
      );
      return calibration ? [{ ...instrumentError(calibration, 'real'), profile: 'clean', codec }] : [];
    },
    open: async () => createWebsocketDialer(target, options.codec, websocket, tokenFor(url)),
  };
}

/** OpenAI's own variable goes to OpenAI alone. */
function tokenFor({ protocol, hostname }: URL): string | undefined {
  const isOpenAi = protocol === 'wss:' && hostname === 'api.openai.com';
  return (process.env.TURNSCOPE_WS_TOKEN || (isOpenAi ? process.env.OPENAI_API_KEY : undefined))?.trim() || undefined;
}
