import { Mixer } from '../../audio/mixer.ts';
import { afterMs, msBetween, type Ns, samplesIn } from '../../time.ts';
import type { Line, LineContext, Playback } from '../line.ts';
import type { Connection } from './connection.ts';
import { PlayQueue } from './play-queue.ts';
import { FRAME_MS, type Meaning, type Voice } from './protocol.ts';
import { decoderFor, encode, type WireFormat } from './wire-audio.ts';

/** Frames wait this long on the socket thread, so that a busy moment on this one cannot delay them. */
const LEAD_MS = 300;
const FIRST_FRAME_AFTER_MS = 40;
const MOST_QUEUED_S = 600;

export class WebsocketLine implements Line {
  readonly sampleRateHz: number;
  readonly #connection: Connection;
  readonly #voice: Voice;
  readonly #format: WireFormat;
  readonly #context: LineContext;
  readonly #mixer: Mixer;
  readonly #queue: PlayQueue;
  readonly #decode: (bytes: Uint8Array) => Int16Array;
  readonly #timer = setInterval(() => this.#pump(), FRAME_MS);
  #marks: { readonly name: string; readonly dueNs: Ns }[] = [];
  #hungUp: Promise<void> | undefined;

  constructor(connection: Connection, voice: Voice, format: WireFormat, context: LineContext) {
    const { sampleRateHz } = format;
    this.sampleRateHz = sampleRateHz;
    this.#connection = connection;
    this.#voice = voice;
    this.#format = format;
    this.#context = context;
    this.#decode = decoderFor(format);
    this.#queue = new PlayQueue(sampleRateHz, 0);
    // The encoder's table is built on first use, which must not make the first frames late.
    encode(format, new Int16Array(0));
    const startNs = afterMs(context.clock.now(), FIRST_FRAME_AFTER_MS);
    this.#mixer = new Mixer({ sampleRateHz, frameSamples: samplesIn(FRAME_MS, sampleRateHz), startNs });
    connection.on('sent', (frame, atNs) => this.#mixer.sent(frame, atNs));
    connection.on('received', (meaning, atNs) => this.#receive(meaning, atNs));
    connection.on('closed', (by, reason) => {
      clearInterval(this.#timer);
      this.#mixer.close();
      if (!this.#hungUp) context.ended(by, reason);
    });
    connection.release();
    this.#pump();
  }

  play(samples: Int16Array, atNs?: Ns): Playback {
    return this.#mixer.play(samples, atNs);
  }

  hangUp(): Promise<void> {
    clearInterval(this.#timer);
    this.#hungUp ??= this.#connection.close(this.#voice.goodbye?.());
    return this.#hungUp;
  }

  #receive({ audio, clears, mark }: Meaning, atNs: Ns): void {
    if (this.#hungUp) return;
    if (audio) this.#queue.add(this.#decode(audio), atNs);
    if (mark !== undefined) this.#marks.push({ name: mark, dueNs: this.#queue.endNs });
    if (clears) {
      this.#queue.clear(atNs);
      this.#answerMarks(Number.POSITIVE_INFINITY as Ns);
    }
    if (msBetween(atNs, this.#queue.endNs) > MOST_QUEUED_S * 1000) {
      void this.hangUp();
      this.#context.ended(
        'failure',
        `The agent sent over ${MOST_QUEUED_S} s of audio ahead of time. Check --pcm-rate.`,
      );
    }
  }

  #pump(): void {
    const nowNs = this.#context.clock.now();
    const frame = new Int16Array(this.#mixer.timing.frameSamples);
    while (msBetween(nowNs, this.#mixer.nextDueNs) < LEAD_MS) {
      const { nextFrame, nextDueNs } = this.#mixer;
      this.#mixer.fill(frame);
      this.#connection.sendMessage(this.#voice.audio(encode(this.#format, frame), nextFrame), nextDueNs, nextFrame);
    }
    for (const { samples, dueNs } of this.#queue.take(nowNs)) {
      this.#context.heard({ samples, sampleRateHz: this.sampleRateHz }, dueNs);
    }
    this.#answerMarks(nowNs);
  }

  #answerMarks(untilNs: Ns): void {
    for (const { name, dueNs } of this.#marks) {
      if (dueNs <= untilNs && this.#voice.played) this.#connection.sendMessage(this.#voice.played(name));
    }
    this.#marks = this.#marks.filter(({ dueNs }) => dueNs > untilNs);
  }
}
