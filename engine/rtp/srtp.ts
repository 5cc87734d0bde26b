// SRTP and SRTCP (RFC 3711). werift-rtp does the ciphers, but accepts replays, so the window is kept here.
// It is slow to load, so import this file only when there is a key.
import { RtpPacket, SrtcpSession, SrtpSession } from 'werift-rtp';
import { datagramKind, sequenceStep, uint16At, uint32At } from './packet.ts';
import { KEY_BYTES, type SrtpKey, SUITES } from './srtp-keys.ts';

const WINDOW = 512;
const GCM = 7;
const SRTCP_TAG_BYTES = 10;

/** Knows which of a stream's latest packets have come (§3.3.2). */
class ReplayWindow {
  highest = Number.NEGATIVE_INFINITY;
  readonly #seen = new Float64Array(WINDOW).fill(Number.NaN);

  isFresh(index: number): boolean {
    return index > this.highest - WINDOW && this.#seen[index & (WINDOW - 1)] !== index;
  }

  note(index: number): void {
    this.#seen[index & (WINDOW - 1)] = index;
    this.highest = Math.max(this.highest, index);
  }
}

/** One direction of a call, under one key that `isUsableKey` has passed. */
export class SrtpStream {
  readonly #rtp: SrtpSession;
  readonly #rtcp: SrtcpSession;
  readonly #gcm: boolean;
  readonly #windows = new Map<string, ReplayWindow>();

  constructor({ suite, key }: SrtpKey) {
    const bytes = Buffer.from(key, 'base64');
    const [master, salt] = [bytes.subarray(0, KEY_BYTES), bytes.subarray(KEY_BYTES)];
    const keys = { localMasterKey: master, localMasterSalt: salt, remoteMasterKey: master, remoteMasterSalt: salt };
    const profile = SUITES.get(suite)?.profile ?? 1;
    this.#rtp = new SrtpSession({ keys, profile });
    this.#rtcp = new SrtcpSession({ keys, profile });
    this.#gcm = profile === GCM;
  }

  /** Takes an RTP or RTCP packet. */
  protect(packet: Uint8Array): Uint8Array {
    if (datagramKind(packet) === 'rtcp') return this.#rtcp.encrypt(Buffer.from(packet));
    const { header, payload } = RtpPacket.deSerialize(Buffer.from(packet));
    return this.#rtp.encrypt(payload, header);
  }

  /** The plain RTP or RTCP packet. One that is forged, replayed or not encrypted at all gives undefined. */
  unprotect(packet: Uint8Array): Uint8Array | undefined {
    const kind = datagramKind(packet);
    if (kind !== 'rtp' && kind !== 'rtcp') return undefined;
    const ssrc = uint32At(packet, kind === 'rtp' ? 8 : 4);
    const name = `${kind} ${ssrc}`;
    const window = this.#windows.get(name) ?? new ReplayWindow();
    const index = kind === 'rtp' ? rtpIndex(packet, window.highest) : this.#rtcpIndex(packet);
    if (!window.isFresh(index)) return undefined;
    try {
      const plain = kind === 'rtp' ? this.#decryptRtp(packet, ssrc, index) : this.#rtcp.decrypt(Buffer.from(packet));
      // Only a packet that proved genuine moves the window, or gets one.
      this.#windows.set(name, window);
      window.note(index);
      return plain;
    } catch {
      return undefined;
    }
  }

  /** werift-rtp misses a wrap among more than 100 lost packets, and is then deaf for good, so it is told (§3.3.1). */
  #decryptRtp(packet: Uint8Array, ssrc: number, index: number): Uint8Array {
    const rolloverCounter = Math.floor(index / 2 ** 16);
    this.#rtp.remoteContext.srtpSSRCStates = { [ssrc]: { ssrc, rolloverCounter, lastSequenceNumber: 0 } };
    return this.#rtp.decrypt(Buffer.from(packet));
  }

  #rtcpIndex(packet: Uint8Array): number {
    return uint32At(packet, packet.length - 4 - (this.#gcm ? 0 : SRTCP_TAG_BYTES)) % 2 ** 31;
  }
}

function rtpIndex(packet: Uint8Array, highest: number): number {
  const sequence = uint16At(packet, 2);
  return Number.isFinite(highest) ? highest + sequenceStep(highest, sequence) : sequence;
}
