import * as z from 'zod';

const spanMs = z.number().min(0).max(60_000);

/** What the mock engine takes besides the reference responder's options. */
export const mockEngineOptionsSchema = z.object({
  /** The part of the delay that passes before speech_stopped. By default two thirds, and at most a second. */
  silenceMs: spanMs.optional(),
  /** Silence at the start of each reply's audio. It adds to the delay. */
  leadingSilenceMs: spanMs.default(0),
  /** Sends each reply all at once, and not in real time. */
  burst: z.boolean().default(false),
  /** Sends silence in place of each reply. */
  mute: z.boolean().default(false),
});

/** A second of silence ends the turn, and the answer starts half a second later. */
export const MOCK_ENGINE_DELAY_MS = 1500;

export function isWebsocketAddress(address: string | undefined): boolean {
  return /^wss?:/i.test(address ?? '');
}
