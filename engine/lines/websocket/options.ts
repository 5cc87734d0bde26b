import * as z from 'zod';

export const PROTOCOL_NAMES = ['realtime', 'realtime-beta', 'twilio', 'pcm'] as const;
export type ProtocolName = (typeof PROTOCOL_NAMES)[number];

export const PCM_RATES_HZ = [8000, 16_000, 24_000, 32_000, 44_100, 48_000] as const;

/** The token is no option: it comes from TURNSCOPE_WS_TOKEN, so that nothing stores it. */
export const websocketOptionsSchema = z.object({
  /** The default is `realtime`, which follows the server into the GA or the beta names. */
  protocol: z.enum(PROTOCOL_NAMES).optional(),
  /** Of raw PCM frames, in both directions. The default is 16000. */
  sampleRateHz: z.literal(PCM_RATES_HZ).optional(),
  /** The header that carries the token, where that is not `Authorization: Bearer`. */
  tokenHeader: z
    .string()
    .regex(/^[\w-]+$/, 'is the name of a header, such as api-key')
    .optional(),
  /** Twilio's custom parameters, as NAME=VALUE. */
  parameters: z.array(z.string().regex(/^[^=]+=/, 'is written NAME=VALUE')).optional(),
});
export type WebsocketOptions = z.output<typeof websocketOptionsSchema>;
