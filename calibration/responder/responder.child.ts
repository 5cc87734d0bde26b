import { explain } from '../../engine/errors.ts';
import { type ResponderInput, responderOptionsSchema } from './options.ts';
import { type ResponderEvent, respond } from './responder.ts';

export type ResponderMessage = ResponderEvent | { readonly type: 'failed'; readonly message: string };

const parentGone = new AbortController();
const send = (message: ResponderMessage): void => void (process.connected && process.send?.(message));

process.once('disconnect', () => parentGone.abort());
process.once('message', async (options: ResponderInput) => {
  try {
    await respond(responderOptionsSchema.parse(options), parentGone.signal, send);
    process.exit();
  } catch (error) {
    send({ type: 'failed', message: explain(error) ?? String((error as Error).stack) });
  }
});
