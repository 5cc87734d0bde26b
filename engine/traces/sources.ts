// Where traces come from: files, and a Rasa tracker's URL.
import { realpathSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { type Found, isUrl } from '../capture/inputs.ts';
import { InputError } from '../errors.ts';
import { USER_AGENT } from '../instrument.ts';
import { withoutSecrets } from '../lines/websocket/secrets.ts';

/** The text of a larger chunk would get pages of its own from the system, each time. */
const CHUNK_BYTES = 120 * 1024;
/** Each read waits for another thread, so there are few of them. */
const READ_BYTES = 32 * CHUNK_BYTES;
const FETCH_LIMIT_S = 60;
/** Notes and source code quote log lines too, so in a folder only these names are read. */
const TRACE_NAME = /\.(?:json|jsonl|ndjson|log|txt|out)(?:\.[\d_-]+)?$|^[^.]+$/i;

export interface TraceInput {
  /** With no secret in it. */
  readonly name: string;
  /** Each chunk holds only until the next is asked for. */
  bytes(signal?: AbortSignal): AsyncIterable<Uint8Array>;
}

async function* download(text: string, name: string, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  const url = new URL(text);
  const token = process.env.TURNSCOPE_RASA_TOKEN;
  if (token) url.searchParams.set('token', token);
  const limit = AbortSignal.timeout(FETCH_LIMIT_S * 1000);
  try {
    const response = await fetch(url, {
      headers: { 'User-Agent': USER_AGENT },
      redirect: 'manual',
      signal: signal ? AbortSignal.any([signal, limit]) : limit,
    });
    if (response.ok && response.body) return yield* response.body;
    const remedy = [401, 403].includes(response.status)
      ? "Put the server's token in TURNSCOPE_RASA_TOKEN."
      : "A tracker's URL ends in /conversations/ID/tracker, and Rasa needs --enable-api.";
    throw new InputError(`${name} answered with HTTP ${response.status}. ${remedy}`);
  } catch (error) {
    if (error instanceof InputError || signal?.aborted) throw error;
    // The error's own text can hold the URL, token and all.
    const { code = 'no answer' } = ((error as Error).cause ?? {}) as { code?: string };
    throw new InputError(`${name} could not be fetched (${code}). Check the address, and that the server is up.`);
  }
}

async function* chunksOf(path: string, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const { bytesRead } = await file.read(buffer);
      if (bytesRead === 0) return;
      for (let at = 0; at < bytesRead; at += CHUNK_BYTES)
        yield buffer.subarray(at, Math.min(bytesRead, at + CHUNK_BYTES));
    }
  } finally {
    await file.close();
  }
}

function traceInput(path: string): TraceInput {
  if (!isUrl(path)) {
    return { name: path, bytes: (signal) => chunksOf(path, signal) };
  }
  if (!URL.canParse(path))
    throw new InputError('That is not a URL. Write it as http://HOST:PORT/conversations/ID/tracker.');
  const name = withoutSecrets(path);
  return { name, bytes: (signal) => download(path, name, signal) };
}

/** A file that is given twice, as by itself and in its folder, is read once. */
export function traceInputs(files: Found['others']): (TraceInput & { readonly named: boolean })[] {
  const distinct = new Map(
    files
      .filter(({ path, named }) => named || TRACE_NAME.test(basename(path)))
      .map((file) => [isUrl(file.path) ? file.path : realpathSync(file.path), file]),
  );
  return Array.from(distinct.values(), ({ path, named }) => ({ ...traceInput(path), named }));
}
