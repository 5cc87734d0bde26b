// Runs the mock engine behind the connector that a route calls, and keeps what it heard and sent with each call.
import { MOCK_ENGINE_DELAY_MS } from '../../../calibration/mock-engine/options.ts';
import { startResponder } from '../../../calibration/responder/start.ts';
import { ENGINE_LOG_EXTENSION, engineLogLine } from '../../../engine/capture/engine-log.ts';
import { InputError } from '../../../engine/errors.ts';
import type { LineContext } from '../../../engine/lines/line.ts';
import { parseWebsocketUrl } from '../../../engine/lines/websocket/dialer.ts';
import { afterMs } from '../../../engine/time.ts';
import type { CallOptions } from '../measure-options.ts';
import type { Route } from './route.ts';

export function withMockEngine(route: Route, listen: string, options: CallOptions): Route {
  if (!Number(parseWebsocketUrl(listen).port)) {
    throw new InputError('Give --mock-engine the port at which the connector looks for it, as in ws://127.0.0.1:9000.');
  }
  if (Math.min(options.concurrency, options.calls * options.profiles.length) > 1) {
    throw new InputError(
      'The mock engine cannot tell which of several calls a connector speaks for. Leave --concurrency out.',
    );
  }
  return {
    ...route,
    // It gives no holding line.
    manners: { ...route.manners, patienceMs: 0 },
    async open(control) {
      let current: LineContext | undefined;
      const wanted = { listen, delaysMs: [MOCK_ENGINE_DELAY_MS], stimuli: options.stimuli };
      const engine = await startResponder(wanted, ({ truth, exchanged }) => {
        if (!current || !exchanged) return;
        const heardNs = current.clock.fromHost(truth.t0_host_ns);
        const line = engineLogLine({ heardNs, sentNs: afterMs(heardNs, truth.sent_ms), ...exchanged });
        current.recorder.append(ENGINE_LOG_EXTENSION, line);
      });
      const dialer = await route.open(control).catch((error) => engine.stop().then(() => Promise.reject(error)));
      return {
        sampleRateHz: dialer.sampleRateHz,
        dial(context, signal) {
          current = context;
          // An empty log still says that the engine was there, and was not asked.
          context.recorder.append(ENGINE_LOG_EXTENSION, new Uint8Array(0));
          return dialer.dial(context, signal);
        },
        close: () => dialer.close().finally(engine.stop),
      };
    },
  };
}
