import { CODECS } from '../../engine/audio/codecs.ts';
import { InputError } from '../../engine/errors.ts';
import type { Listener } from '../../engine/lines/line.ts';
import type { SessionOptions } from '../../engine/rtp/session.ts';
import type { ResponderOptions } from './options.ts';

export interface OpenListener {
  readonly listener: Listener;
  /** The rates that its lines may run at. */
  readonly sampleRatesHz: readonly number[];
  /** How long before it is to leave a sound must be handed to one of its lines. */
  readonly aheadMs: number;
  /** Why its log cannot be exact, if it cannot. */
  readonly caveat?: string;
}

/** A frame on the way in, a frame on the way out, and a tick between. */
const RTP_HANDLING_MS = 50;

async function overRtp(
  { codecs, leadMs, dtx }: ResponderOptions,
  create: (session: SessionOptions) => Promise<Listener>,
): Promise<OpenListener> {
  return {
    listener: await create({ role: 'answerer', leadMs, suppressSilence: dtx }),
    sampleRatesHz: codecs.map((codec) => CODECS[codec].sampleRateHz),
    aheadMs: leadMs + RTP_HANDLING_MS,
  };
}

const LISTENERS: readonly (readonly [RegExp, (options: ResponderOptions) => Promise<OpenListener>])[] = [
  [
    /^sips?:/i,
    async (options) => {
      const { createSipListener } = await import('../../engine/lines/sip/listener.ts');
      return overRtp(options, (session) => createSipListener(options.listen, options.codecs, session, options.sip));
    },
  ],
  [
    /^rtp:/i,
    async (options) => {
      const { createRtpListener } = await import('../../engine/lines/rtp/listener.ts');
      return overRtp(options, (session) => createRtpListener(options.listen, session));
    },
  ],
  [/^device:/i, async (options) => (await import('../device/listener.ts')).openDeviceListener(options)],
];

export function openListener(options: ResponderOptions): Promise<OpenListener> {
  const open = LISTENERS.find(([scheme]) => scheme.test(options.listen))?.[1];
  if (open) return open(options);
  throw new InputError(
    `Cannot listen on ${options.listen}. Give sip:HOST:PORT, rtp://HOST:PORT, ws://HOST:PORT or device:NAME.`,
  );
}
