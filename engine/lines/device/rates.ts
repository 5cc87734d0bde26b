import type { DeviceInfo } from '../../../native/audio/protocol.ts';

/** In kHz, with a star on the default. */
export function ratesText({ rates_hz, default_rate_hz }: DeviceInfo): string {
  return rates_hz.map((rateHz) => `${rateHz / 1000}${rateHz === default_rate_hz ? '*' : ''}`).join(' ');
}
