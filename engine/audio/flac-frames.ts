// Cuts a FLAC file into its frames (RFC 9639 §9). The decoder's own parser can drop the last ones, and is slow.
const ID3V1_BYTES = 128;
const CRC16_POLYNOMIAL = 0x8005;
const CRC16 = new Uint16Array(256).map((_, byte) => {
  let crc = byte << 8;
  for (let bit = 0; bit < 8; bit++) crc = (crc << 1) ^ (crc & 0x8000 ? CRC16_POLYNOMIAL : 0);
  return crc;
});

/** Each block of metadata has a bit that marks the last, and its length in three bytes. */
function afterMetadata(file: Uint8Array): number {
  let at = 'fLaC'.length;
  for (let last = false; !last && at + 4 <= file.length;) {
    last = file[at] > 0x7f;
    at += 4 + ((file[at + 1] << 16) | (file[at + 2] << 8) | file[at + 3]);
  }
  return at;
}

/** A frame ends where its checksum comes out, and the sync code, rate and depth of the next one follow. */
function frameEnd(file: Uint8Array, start: number): number {
  const sameLowBits = (at: number, offset: number): boolean =>
    ((file[at + offset] ^ file[start + offset]) & 0x0f) === 0;
  let crc = 0;
  for (let at = start; at < file.length; at++) {
    const synced = crc === 0 && at > start && file[at] === 0xff && file[at + 1] === file[start + 1];
    if (synced && sameLowBits(at, 2) && sameLowBits(at, 3)) return at;
    crc = ((crc << 8) & 0xffff) ^ CRC16[(crc >> 8) ^ file[at]];
  }
  if (crc !== 0) throw new RangeError(`The frame at byte ${start} has no end.`);
  return file.length;
}

/** Throws at a frame that is damaged or cut short. */
export function* flacFrames(bytes: Uint8Array): Generator<Uint8Array> {
  const tagged = String.fromCharCode(...bytes.subarray(-ID3V1_BYTES, 3 - ID3V1_BYTES)) === 'TAG';
  const file = tagged ? bytes.subarray(0, -ID3V1_BYTES) : bytes;
  for (let at = afterMetadata(file); at < file.length;) {
    const end = frameEnd(file, at);
    yield file.subarray(at, end);
    at = end;
  }
}
