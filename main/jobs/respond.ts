import { type ResponderInput, responderOptionsSchema } from '../../calibration/responder/options.ts';
import { respond as answerCalls, type ResponderEvent } from '../../calibration/responder/responder.ts';
import { validated } from '../../engine/errors.ts';
import type { Job } from './job.ts';

/** Runs the reference responder until it is stopped. */
export const respond: Job<ResponderInput, ResponderEvent, void> = (input, { signal, progress }) =>
  answerCalls(validated(responderOptionsSchema, input, 'respond'), signal, progress);
