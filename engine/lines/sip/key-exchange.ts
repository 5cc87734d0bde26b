// SRTP keys in SDP (SDES, RFC 4568).
import { CallError } from '../../errors.ts';
import { isUsableKey, newKey, SRTP_SUITES, type SrtpKeys } from '../../rtp/srtp-keys.ts';
import type { AudioDescription, SdpCrypto } from '../../sip/sdp.ts';

type Security = Pick<AudioDescription, 'protocol' | 'crypto'>;

const isSecure = ({ protocol }: Security): boolean => protocol.includes('SAVP');

export class KeyExchange {
  #required: boolean | undefined;
  readonly #own = new Map<string, string>();

  /** Undefined takes whatever is first offered. Once a call is encrypted, it stays so. */
  constructor(required: boolean | undefined) {
    this.#required = required;
  }

  offer(): Security {
    return this.#required
      ? { protocol: 'RTP/SAVP', crypto: [this.#crypto(1, SRTP_SUITES[0])] }
      : { protocol: 'RTP/AVP', crypto: [] };
  }

  answer(far: Security): Security {
    if (!/^RTP\/S?AVPF?$/.test(far.protocol))
      throw new CallError(
        'The far end offers WebRTC or DTLS media, which is not supported. Set it to RTP or SDES-SRTP.',
      );
    // Keys in a plain offer mean "encrypt if you can".
    if (!isSecure(far) && !this.#required) return { protocol: far.protocol, crypto: [] };
    const { tag, suite } = this.#theirs(far.crypto);
    return { protocol: far.protocol, crypto: [this.#crypto(tag, suite)] };
  }

  agreed(own: Security, far: Security): SrtpKeys | undefined {
    if (own.crypto.length === 0) {
      if (isSecure(far)) throw new CallError('The far end answered plain audio with encrypted audio. Add --srtp.');
      return undefined;
    }
    const [sending] = own.crypto;
    const receiving = this.#theirs(far.crypto.filter(({ suite }) => suite === sending.suite));
    this.#required = true;
    return { sending, receiving };
  }

  #theirs(offered: readonly SdpCrypto[]): SdpCrypto {
    const crypto = offered.find(isUsableKey);
    if (crypto) return crypto;
    throw new CallError(
      `The far end gave no SRTP key for ${SRTP_SUITES.join(' or ')}. Turn SDES-SRTP on there, or allow plain audio with --no-srtp.`,
    );
  }

  #crypto(tag: number, suite: string): SdpCrypto {
    const key = this.#own.getOrInsertComputed(suite, () => newKey(suite));
    return { tag, suite, key };
  }
}
