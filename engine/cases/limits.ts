// The waits that several cases share. A script waits a margin longer than its judge's limit.

/** "Replies" means speech within this long of the caller's line. */
export const REPLY_MS = 10_000;
/** How soon speech must follow a key press or a failed transfer. */
export const REACTION_MS = 5000;
/** Over UDP a request is sent four times in this long. */
export const RESPONSE_MS = 4000;
/** RTP may still be on its way for this long after the message that ends it. */
export const RTP_STOP_MS = 500;
/** How long the caller listens for RTP that should have stopped. */
export const RTP_WATCH_MS = 2000;
export const MARGIN_MS = 500;
