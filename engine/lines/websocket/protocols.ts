import type { ProtocolName } from './options.ts';
import type { Protocol } from './protocol.ts';
import { pcm } from './protocols/pcm.ts';
import { realtime, realtimeBeta } from './protocols/realtime.ts';
import { twilio } from './protocols/twilio.ts';

export const PROTOCOLS: Readonly<Record<ProtocolName, Protocol>> = {
  realtime,
  'realtime-beta': realtimeBeta,
  twilio,
  pcm,
};
