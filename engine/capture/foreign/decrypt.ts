// Decrypts a leg's SRTP with the keys that its session descriptions carry (RFC 4568).
import type { SrtpStream } from '../../rtp/srtp.ts';
import { isUsableKey, type SrtpKey } from '../../rtp/srtp-keys.ts';
import { PacketLog } from '../streams/packet-log.ts';
import type { Spool } from '../streams/spool.ts';
import type { Leg } from './legs.ts';
import type { Stream } from './scan.ts';

/** Offers have a key for each suite, and each re-INVITE may bring new ones. */
const MOST_KEYS = 64;
/** After so many packets in a row that no key fits, the others are tried no more. */
const MOST_MISSES = 10;

export function keysOf({ messages }: Leg): SrtpKey[] {
  const all = messages.flatMap(({ audio }) => audio?.crypto ?? []);
  return [...new Map(all.map((each) => [each.key, each])).values()].slice(0, MOST_KEYS);
}

/** A key counts only where it authenticates the packet, so a wrong one can never turn into noise. */
function decrypted(stream: Stream, keys: readonly SrtpStream[], spool: Spool): Stream {
  const log = new PacketLog(spool);
  let fitting: SrtpStream | undefined;
  let misses = 0;
  stream.log.visit((page, start, end, atNs, kernelNs) => {
    const packet = page.subarray(start, end);
    let plain = fitting?.unprotect(packet);
    for (const key of plain || misses++ >= MOST_MISSES ? [] : keys) {
      plain = key.unprotect(packet);
      if (!plain) continue;
      fitting = key;
      break;
    }
    if (!plain) return;
    misses = 0;
    log.add(Buffer.from(plain.buffer, plain.byteOffset, plain.length), 0, plain.length, atNs, kernelNs);
  });
  log.rest();
  return fitting ? { ...stream, log, decrypted: true } : stream;
}

/** The streams that no key fits stay as they are. */
export async function withKeysApplied(leg: Leg, spool: Spool): Promise<Leg> {
  const keys = keysOf(leg).filter(isUsableKey);
  if (keys.length === 0) return leg;
  const { SrtpStream } = await import('../../rtp/srtp.ts');
  const [caller, agent] = [leg.caller, leg.agent].map((streams) => {
    // One side's streams share them, since the count of wraps runs on across a re-INVITE.
    const contexts = keys.map((key) => new SrtpStream(key));
    return streams.map((stream) => decrypted(stream, contexts, spool));
  });
  return { ...leg, caller, agent };
}
