// Reads files of any size piece by piece.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { constants, createGunzip } from 'node:zlib';
import { entryPoint } from '../../native/package-files.ts';
import { InputError } from '../errors.ts';

const PIECE_BYTES = 1 << 20;
const WORTH_A_THREAD_BYTES = 32 << 20;
const HEAD_BYTES = 64;
/** A capture of pure silence shrinks about twenty times. */
const MOST_GROWTH = 200;

/** Each piece is good only until the next is asked for. */
async function* storedPieces(path: string, pieceBytes = PIECE_BYTES): AsyncGenerator<Buffer> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafeSlow(Math.min(pieceBytes, (await file.stat()).size + 1));
  try {
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, null);
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

async function* inflatedPieces(path: string): AsyncGenerator<Buffer> {
  let allowedBytes = MOST_GROWTH * (await stat(path)).size + PIECE_BYTES;
  const file = await open(path);
  // A file that was cut short still gives all that it holds.
  const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 1 << 16 });
  try {
    for await (const piece of pipeline(file.createReadStream(), gunzip, () => {})) {
      allowedBytes -= piece.length;
      if (allowedBytes < 0)
        throw new InputError(`${path} unpacks to over ${MOST_GROWTH} times its size. Unpack it first.`);
      yield piece;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new InputError(`${path} is a damaged gzip file. Copy or compress it again.`);
  }
}

async function firstOf(pieces: AsyncGenerator<Buffer>): Promise<Buffer> {
  for await (const piece of pieces) return piece.subarray(0, HEAD_BYTES);
  return Buffer.alloc(0);
}

async function isGzipped(path: string): Promise<boolean> {
  const head = await firstOf(storedPieces(path, HEAD_BYTES));
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** A file's content, unpacked if it is gzipped. Each piece is good only until the next is asked for. */
export async function* contentOf(path: string, pieceBytes?: number): AsyncGenerator<Buffer> {
  yield* (await isGzipped(path)) ? inflatedPieces(path) : storedPieces(path, pieceBytes);
}

/** Enough of a file's content to tell what it is. */
export function headOf(path: string): Promise<Buffer> {
  return firstOf(contentOf(path, HEAD_BYTES));
}

export async function sha256InThisThread(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of storedPieces(path)) hash.update(piece);
  return hash.digest('hex');
}

/** A large file gets a thread of its own, so that the caller can go on with reading it. */
export async function sha256OfFile(path: string): Promise<string> {
  if (statSync(path).size < WORTH_A_THREAD_BYTES) return sha256InThisThread(path);
  const [digest] = await once(new Worker(entryPoint('digest.worker'), { workerData: path }), 'message');
  return digest;
}
