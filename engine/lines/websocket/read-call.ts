// A WebSocket call's capture → tracks.
import * as z from 'zod';
import { jsonLinesIn } from '../../capture/json-lines.ts';
import type { LineReader, LineTracks } from '../../capture/line-reader.ts';
import type { Signal, Track } from '../../capture/track.ts';
import { InputError } from '../../errors.ts';
import { textOf } from '../../json-fields.ts';
import { NS_PER_S, type Ns } from '../../time.ts';
import {
  CAPTURE_EXTENSION,
  CAPTURE_FORMAT,
  type Captured,
  type CaptureHeader,
  capturedSchema,
  captureHeaderSchema,
} from './capture.ts';
import { PlayQueue, type Queued } from './play-queue.ts';
import { FRAME_MS, type Meaning } from './protocol.ts';
import { PROTOCOLS } from './protocols.ts';
import { decoderFor } from './wire-audio.ts';

/** Twelve hours at 24 kHz. */
const MOST_SAMPLES = 2 ** 30;
const lineSchema = z.union([capturedSchema, captureHeaderSchema]);

/** Lays pieces out by the instants at which they are due. Between them the sender sent nothing. */
function trackOf(pieces: readonly Queued[], sampleRateHz: number, originNs: number, path: string): Track {
  let end = 0;
  const places = pieces.map(({ samples, dueNs }) => {
    const first = Math.max(end, Math.round(((dueNs - originNs) * sampleRateHz) / NS_PER_S));
    end = first + samples.length;
    return first;
  });
  if (!(end <= MOST_SAMPLES))
    throw new InputError(`${path} holds a call of over ${MOST_SAMPLES} samples, which is the limit.`);
  const samples = new Int16Array(end);
  for (const [index, piece] of pieces.entries()) samples.set(piece.samples, places[index]);
  const frames = {
    firstSample: Int32Array.from(places),
    sampleCount: Int32Array.from(pieces, (piece) => piece.samples.length),
    stampNs: Float64Array.from(pieces, (piece) => piece.ingressNs),
    kernelNs: new Float64Array(pieces.length).fill(Number.NaN),
    dueNs: Float64Array.from(pieces, (piece) => piece.dueNs),
    lostBefore: new Int32Array(pieces.length),
    segment: new Int32Array(pieces.length),
  };
  return { sampleRateHz, samples, frames };
}

class CallBuilder {
  readonly #header: CaptureHeader;
  readonly #sent: Queued[] = [];
  readonly #received: PlayQueue;
  readonly #decode: Record<Captured['from'], (bytes: Uint8Array) => Int16Array>;
  readonly #signals: Signal[] = [];
  readonly #sounded = new Set<string>();

  constructor(header: CaptureHeader, depthMs: number) {
    const format = { codec: header.codec, sampleRateHz: header.sample_rate_hz };
    this.#header = header;
    this.#received = new PlayQueue(format.sampleRateHz, depthMs);
    this.#decode = { caller: decoderFor(format), agent: decoderFor(format) };
  }

  add({ at_ns: atNs, from, due_ns: dueNs, text, base64 = '' }: Captured): void {
    const meaning = PROTOCOLS[this.#header.protocol].read(text ?? Buffer.from(base64, 'base64'));
    const samples = meaning.audio && this.#decode[from](meaning.audio);
    if (from === 'caller' && samples && dueNs !== undefined) this.#sent.push({ samples, dueNs, ingressNs: atNs });
    if (from === 'agent' && samples) this.#received.add(samples, atNs);
    if (from === 'agent' && meaning.clears) this.#received.clear(atNs);
    const shown = this.#shown(meaning, text ?? '');
    if (shown !== undefined) this.#signals.push({ atNs, from, label: meaning.label, text: shown });
  }

  tracks(path: string): LineTracks {
    const { codec, sample_rate_hz } = this.#header;
    const originNs = this.#sent.at(0)?.dueNs ?? (0 as Ns);
    const heard = this.#received.pieces;
    return {
      caller: trackOf(this.#sent, sample_rate_hz, originNs, path),
      agent: trackOf(heard, sample_rate_hz, Math.min(originNs, heard.at(0)?.dueNs ?? originNs), path),
      playedOut: false,
      untimed: true,
      codec,
      framePeriodMs: FRAME_MS,
      codecDelayMs: 0,
      signals: this.#signals,
    };
  }

  /** Of the many deltas, only each response's first audio is a signal, and without its sound. */
  #shown({ label, body, audio }: Meaning, text: string): string | undefined {
    if (!audio) return label.endsWith('.delta') ? undefined : text;
    const response = textOf(body.response_id);
    if (response === undefined || audio.length === 0 || this.#sounded.has(response)) return undefined;
    this.#sounded.add(response);
    return JSON.stringify({ ...body, delta: `${audio.length} bytes` });
  }
}

export const readWebsocketLine: LineReader = async ({ manifest, file }) => {
  const path = file(CAPTURE_EXTENSION);
  const depthMs = manifest.settings.playout_target_ms;
  let call: CallBuilder | undefined;
  for await (const line of path ? jsonLinesIn(path, lineSchema) : []) {
    if ('format' in line) call ??= new CallBuilder(line, depthMs);
    else if (call) call.add(line);
    else throw new InputError(`${path} has lost its first line. Restore it from a copy.`);
  }
  const nothing = { format: CAPTURE_FORMAT, protocol: 'pcm', codec: 'L16', sample_rate_hz: 8000 } as const;
  return (call ?? new CallBuilder(nothing, depthMs)).tracks(path ?? '');
};
