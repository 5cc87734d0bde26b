// Reads a zip file from a stranger (APPNOTE.TXT 4.3). Libraries trust the sizes and names that an archive states, and
// differ over which of its two lists of files counts, so one archive could show each reader something else.
import { inflateRawSync } from 'node:zlib';
import { InputError } from '../../errors.ts';

export const MOST_FILES = 60_000;
/** Node reads no larger file in one piece. */
export const MOST_MB = 2047;
/** A capture of pure silence shrinks about twenty times. */
const MOST_GROWTH = 200;
const FREE_BYTES = 64 * 2 ** 20;

const LOCAL = { mark: 0x04034b50, bytes: 30 };
const CENTRAL = { mark: 0x02014b50, bytes: 46 };
const END = { mark: 0x06054b50, bytes: 22 };
const STORED = 0;
const DEFLATED = 8;
const FILE_TYPE = 0o170000;
const LINK = 0o120000;
/** Letters, digits and a few marks, in parts that are never `..`, a drive, or a name that Windows keeps for a device. */
const SAFE_PART = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[\p{L}\p{N}_][\p{L}\p{M}\p{N}._-]{0,199}(?<!\.)$/iu;
const MOST_DEPTH = 6;

export interface ZipEntry {
  readonly name: string;
  readonly size: number;
  /** Throws an InputError if the data is damaged, or not of the stated size. */
  read(): Buffer;
}

const damaged = (what: string): InputError => new InputError(`The zip file is damaged: ${what}.`);

export function isZip(head: Buffer): boolean {
  return head.length >= 4 && head.readUInt32LE() === LOCAL.mark;
}

function isSafeName(name: string): boolean {
  const parts = name.split('/');
  return parts.length <= MOST_DEPTH && parts.every((part) => SAFE_PART.test(part));
}

/** Where the end record is. The archive's comment follows it, up to the last byte. */
function endRecordAt(zip: Buffer): number {
  for (let at = zip.length - END.bytes; at >= Math.max(0, zip.length - END.bytes - 0xffff); at--) {
    if (zip.readUInt32LE(at) === END.mark && at + END.bytes + zip.readUInt16LE(at + 20) === zip.length) return at;
  }
  throw damaged('it has no end record');
}

function record(zip: Buffer, at: number, { mark, bytes }: typeof END): Buffer {
  if (at + bytes > zip.length || zip.readUInt32LE(at) !== mark) throw damaged('its list of files is broken');
  return zip.subarray(at);
}

function unpacked(name: string, method: number, data: Buffer, size: number): Buffer {
  try {
    const content = method === DEFLATED ? inflateRawSync(data, { maxOutputLength: Math.max(1, size) }) : data;
    if ((method === DEFLATED || method === STORED) && content.length === size) return content;
  } catch {
    // Whatever zlib objects to, the remedy is the same.
  }
  throw damaged(`${name} cannot be unpacked`);
}

function entryAt(zip: Buffer, central: Buffer): ZipEntry & { readonly packedSize: number } {
  const name = central.toString('utf8', CENTRAL.bytes, CENTRAL.bytes + central.readUInt16LE(28));
  const [packedSize, size] = [central.readUInt32LE(20), central.readUInt32LE(24)];
  const local = record(zip, central.readUInt32LE(42), LOCAL);
  const nameEnd = LOCAL.bytes + local.readUInt16LE(26);
  if (local.toString('utf8', LOCAL.bytes, nameEnd) !== name) throw damaged(`${name} has two names`);
  if ((central.readUInt16LE(40) & FILE_TYPE) === LINK)
    throw new InputError(`${name} is a link, which no bundle holds.`);
  const start = nameEnd + local.readUInt16LE(28);
  return {
    name,
    size,
    packedSize,
    read: () => unpacked(name, central.readUInt16LE(10), local.subarray(start, start + packedSize), size),
  };
}

/** The archive's files, of which none is unpacked yet. Their names are not yet known to be safe. */
export function zipEntries(zip: Buffer): ZipEntry[] {
  const end = zip.subarray(endRecordAt(zip));
  const count = end.readUInt16LE(10);
  if (count > MOST_FILES) throw new InputError(`The zip file holds more than the limit of ${MOST_FILES} files.`);
  const entries: ZipEntry[] = [];
  let [at, packedBytes] = [end.readUInt32LE(16), 0];
  while (entries.length < count) {
    const central = record(zip, at, CENTRAL);
    const entry = entryAt(zip, central);
    packedBytes += entry.packedSize + entry.name.length;
    if (packedBytes > zip.length) throw damaged('its files overlap');
    entries.push(entry);
    at += CENTRAL.bytes + central.readUInt16LE(28) + central.readUInt16LE(30) + central.readUInt16LE(32);
  }
  if (at !== zip.length - end.length) throw damaged('its list of files is not as long as it says');
  return entries.filter(({ name }) => !name.endsWith('/'));
}

/** Throws unless the entries can be unpacked without harm. */
export function refuseUnsafe(entries: readonly ZipEntry[], zipBytes: number): void {
  const unsafe = entries.find(({ name }) => !isSafeName(name));
  if (unsafe)
    throw new InputError(`The name ${JSON.stringify(unsafe.name.slice(0, 100))} is not one that a bundle holds.`);
  const names = new Set(entries.map(({ name }) => name.normalize().toLowerCase()));
  const folders = [...names].flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index)));
  if (names.size < entries.length || folders.some((folder) => names.has(folder)))
    throw damaged('two files have one name');
  const total = entries.reduce((sum, { size }) => sum + size, 0);
  if (total > Math.min(MOST_MB * 2 ** 20 + FREE_BYTES, FREE_BYTES + MOST_GROWTH * zipBytes))
    throw new InputError(`The zip file unpacks past the limit of ${MOST_GROWTH} times its size, or of 2 GB.`);
}
