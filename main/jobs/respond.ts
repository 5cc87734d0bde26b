import { isWebsocketAddress, MOCK_ENGINE_DELAY_MS } from '../../calibration/mock-engine/options.ts';
import { type ResponderInput, responderOptionsSchema } from '../../calibration/responder/options.ts';
import { respond as answerCalls, type ResponderEvent } from '../../calibration/responder/responder.ts';
import { validated } from '../../engine/errors.ts';
import type { Job } from './job.ts';

/** Runs the reference responder, or on a ws:// address the mock engine, until it is stopped. */
export const respond: Job<ResponderInput, ResponderEvent, void> = (input, { signal, progress }) => {
  const delaysMs = input.delaysMs ?? (isWebsocketAddress(input.listen) ? [MOCK_ENGINE_DELAY_MS] : undefined);
  return answerCalls(validated(responderOptionsSchema, { ...input, delaysMs }, 'respond'), signal, progress);
};
