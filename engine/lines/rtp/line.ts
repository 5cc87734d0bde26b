import { InputError } from '../../errors.ts';
import type { RtpSession } from '../../rtp/session.ts';
import type { Line } from '../line.ts';

/** A line whose audio is RTP. */
export interface RtpLine extends Line {
  readonly session: RtpSession;
}

/** What a run says of any line whose audio is RTP. */
export const RTP_ENDPOINT = { line: { kind: 'rtp' }, point: { reference_point: 'rtp-endpoint' } } as const;

export const PTIME_MS = 20;

export function parseRtpUrl(text: string): { host: string; port: number } {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !url.port) throw new InputError(`${text} is not an RTP address. Write it as rtp://HOST:PORT.`);
  return { host: url.hostname, port: Number(url.port) };
}

/** With no signalling, hanging up is only to stop sending. */
export function bareLine(session: RtpSession): RtpLine {
  return {
    session,
    get sampleRateHz() {
      return session.sampleRateHz;
    },
    play: (samples, atNs) => session.play(samples, atNs),
    hangUp: () => session.close(),
  };
}
