declare module 'rtp-parser' {
  /** RFC 3551's table. Only a type that is assigned has a clock rate. */
  export function parseRtpPayloadType(payloadType: number): { name: string; clockRate?: number };
}
