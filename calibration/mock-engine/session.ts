// One client of the mock engine: it hears a question end, and answers after the programmed delay.
import { type Audio, joinSamples } from '../../engine/audio/audio.ts';
import { fieldsOf } from '../../engine/json-fields.ts';
import type { Meaning } from '../../engine/lines/websocket/protocol.ts';
import type { Dialect } from '../../engine/lines/websocket/protocols/realtime-session.ts';
import { decoderFor, encode } from '../../engine/lines/websocket/wire-audio.ts';
import type { RunClock } from '../../engine/run-clock.ts';
import { afterMs, durationMs, msBetween, type Ns, samplesIn } from '../../engine/time.ts';
import type { ResponderOptions } from '../responder/options.ts';
import { QuestionFinder } from '../responder/question-finder.ts';
import type { Answered } from '../responder/truth.ts';
import type { Voice } from '../responder/voice.ts';
import { committed, itemAdded, ResponseEvents, refusal } from './events.ts';
import type { Outlet } from './outlet.ts';
import { describeSession, FIRST_SETTINGS, updated } from './settings.ts';

export interface Client {
  readonly call: number;
  readonly dialect: Dialect;
  readonly port: number | undefined;
}

/** What all of the engine's sessions share. */
export interface Engine {
  readonly options: ResponderOptions;
  readonly clock: RunClock;
  voiceAt(sampleRateHz: number): Voice;
  nextDelayMs(): number;
  tell(answered: Answered): void;
}

const DELTA_MS = 100;
/** Each delta but the first leaves this early, so that a client which plays at once never runs dry. */
const DELTA_AHEAD_MS = 50;
const LONGEST_SILENCE_MS = 1000;
/** A frame on the way in, and the way to the socket thread. */
const HANDLING_MS = 50;
const GREETING_AFTER_MS = 300;
const MEDIA_PAUSE_MS = 300;
const QUESTION_CONTEXT_MS = 100;

export class MockSession {
  readonly #engine: Engine;
  readonly #outlet: Outlet;
  readonly #dialect: Dialect;
  readonly #call: number;
  readonly #port: number | undefined;
  readonly #mediaPause = setTimeout(() => this.#finder.mediaPaused('long'), MEDIA_PAUSE_MS);
  #greeting: NodeJS.Timeout | undefined;
  #settings = FIRST_SETTINGS;
  #decode = decoderFor(FIRST_SETTINGS.input);
  #finder: QuestionFinder;
  #delayMs: number;
  /** Where the speech began that the client has not yet been told is over. */
  #speechSample: number | undefined;
  /** From when its response.created has left until its response.done has. */
  #responding: ResponseEvents | undefined;
  #turn = 0;
  #responses = 0;

  constructor(engine: Engine, outlet: Outlet, { dialect, call, port }: Client) {
    this.#port = port;
    this.#engine = engine;
    this.#outlet = outlet;
    this.#dialect = dialect;
    this.#call = call;
    this.#delayMs = engine.nextDelayMs();
    this.#finder = this.#newFinder();
    this.#describe('session.created');
    const greet = (): void => this.#respondNow(engine.voiceAt(this.#settings.output.sampleRateHz).greeting, 0);
    if (engine.options.greeting) this.#greeting = setTimeout(greet, GREETING_AFTER_MS);
  }

  receive({ label, body, audio }: Meaning, atNs: Ns): void {
    if (label === 'input_audio_buffer.append' && audio) {
      this.#mediaPause.refresh();
      const piece = { samples: this.#decode(audio), atNs, firstSample: this.#finder.heard.endSample };
      if (this.#settings.detectsTurns) this.#finder.hear(piece);
    } else if (label === 'session.update') {
      this.#update(updated(this.#settings, this.#dialect, fieldsOf(body.session)));
    } else if (label === 'input_audio_buffer.commit') {
      this.#outlet.send(committed(this.#dialect, `item_${this.#call}_${++this.#turn}`));
    } else if (label === 'response.create') {
      this.#respondNow(this.#reply(), this.#delayMs - this.#silenceMs());
    } else if (label === 'response.cancel') {
      this.#cancel();
    } else if (label === 'conversation.item.create') {
      this.#outlet.send([itemAdded(this.#dialect, { id: `item_${this.#call}_given`, ...fieldsOf(body.item) })]);
    } else if (label === 'conversation.item.truncate') {
      this.#outlet.send([{ ...body, type: 'conversation.item.truncated' }]);
    } else if (label === 'input_audio_buffer.clear') {
      this.#outlet.send([{ type: 'input_audio_buffer.cleared' }]);
    } else if (label === 'text' || label === 'binary') {
      this.#outlet.send([refusal('Each message must be a JSON object with a type.')]);
    }
  }

  stop(): void {
    clearTimeout(this.#mediaPause);
    clearTimeout(this.#greeting);
  }

  #silenceMs(): number {
    const { silenceMs = Math.min(LONGEST_SILENCE_MS, (2 * this.#delayMs) / 3) } = this.#engine.options.engine;
    return Math.min(silenceMs, this.#delayMs);
  }

  #describe(type: string): void {
    this.#outlet.send([
      { type, session: describeSession(this.#settings, this.#dialect, this.#call, this.#silenceMs()) },
    ]);
  }

  #update(settings: ReturnType<typeof updated>): void {
    if (typeof settings === 'string') {
      this.#outlet.send([refusal(settings)]);
      return;
    }
    const changed = settings.input.codec !== this.#settings.input.codec;
    this.#settings = settings;
    if (changed) {
      this.#decode = decoderFor(settings.input);
      this.#finder = this.#newFinder();
      this.#speechSample = undefined;
    }
    this.#describe('session.updated');
  }

  #newFinder(): QuestionFinder {
    const { sampleRateHz } = this.#settings.input;
    return new QuestionFinder(sampleRateHz, this.#engine.voiceAt(sampleRateHz).known, {
      graceMs: () => Math.max(0, this.#silenceMs() - HANDLING_MS),
      began: () => this.#speechBegan(),
      ends: (t0) => this.#speechEnded(t0()),
    });
  }

  #heardMs(): number {
    return Math.round(durationMs(this.#finder.heard.endSample, this.#finder.heard.sampleRateHz));
  }

  #speechBegan(): void {
    if (this.#speechSample === undefined) {
      this.#speechSample = this.#finder.heard.endSample;
      const item_id = `item_${this.#call}_${++this.#turn}`;
      this.#outlet.send([{ type: 'input_audio_buffer.speech_started', audio_start_ms: this.#heardMs(), item_id }]);
    }
    this.#cancel();
  }

  #speechEnded(t0Ns: Ns): void {
    const { clock, options, tell } = this.#engine;
    const [turn, delayMs, stopNs] = [this.#turn, this.#delayMs, afterMs(t0Ns, this.#silenceMs())];
    const item_id = `item_${this.#call}_${turn}`;
    const audio_end_ms = this.#heardMs() + Math.max(0, Math.round(msBetween(clock.now(), stopNs)));
    const stopped = { type: 'input_audio_buffer.speech_stopped', audio_end_ms, item_id };
    this.#outlet.send([stopped, ...committed(this.#dialect, item_id)], stopNs, () => {
      this.#speechSample = undefined;
    });
    this.#delayMs = this.#engine.nextDelayMs();
    if (!this.#settings.createsResponses || (options.silentEvery && turn % options.silentEvery === 0)) return;

    const question = this.#question();
    const reply = { samples: this.#reply(), sampleRateHz: this.#settings.output.sampleRateHz };
    this.#respond(reply.samples, stopNs, afterMs(t0Ns, delayMs), (sentNs) => {
      const { leadingSilenceMs } = options.engine;
      const sentMs = msBetween(t0Ns, sentNs) + leadingSilenceMs;
      const place = { call: this.#call, turn, caller_port: this.#port, in_frame_offset_ms: 0, off_grid: false };
      const times = { programmed_ms: delayMs + leadingSilenceMs, sent_ms: sentMs, due_ms: sentMs };
      tell({ truth: { ...place, ...times, t0_host_ns: clock.toHost(t0Ns) }, exchanged: { question, reply } });
    });
  }

  #question(): Audio {
    const { heard } = this.#finder;
    const { sampleRateHz, endSample } = heard;
    const from = (this.#speechSample ?? endSample) - samplesIn(QUESTION_CONTEXT_MS, sampleRateHz);
    return { sampleRateHz, samples: heard.read(from, endSample) };
  }

  #reply(): Int16Array {
    const { sampleRateHz } = this.#settings.output;
    const { leadingSilenceMs, mute } = this.#engine.options.engine;
    const { reply } = this.#engine.voiceAt(sampleRateHz);
    const silence = new Int16Array(samplesIn(leadingSilenceMs, sampleRateHz));
    return joinSamples([silence, mute ? new Int16Array(reply.length) : reply]);
  }

  #respondNow(samples: Int16Array, afterThinkingMs: number): void {
    const nowNs = this.#engine.clock.now();
    this.#cancel();
    this.#respond(samples, nowNs, afterMs(nowNs, afterThinkingMs));
  }

  #respond(samples: Int16Array, createdNs: Ns, audioNs: Ns, left?: (sentNs: Ns) => void): void {
    const { output } = this.#settings;
    const events = new ResponseEvents(this.#dialect, `${this.#call}_${++this.#responses}`);
    this.#outlet.send(events.opening(), createdNs, () => {
      this.#responding = events;
    });
    const step = samplesIn(DELTA_MS, output.sampleRateHz);
    let atNs = audioNs;
    for (let from = 0; from < samples.length; from += step) {
      const playsMs = durationMs(from, output.sampleRateHz);
      // Even in a burst the first delta leaves alone, so that the others cannot hold its reader up.
      if (from > 0) atNs = afterMs(audioNs, this.#engine.options.engine.burst ? 1 : playsMs - DELTA_AHEAD_MS);
      const delta = events.delta(encode(output, samples.subarray(from, from + step)));
      this.#outlet.send([delta], atNs, from === 0 ? left : undefined);
    }
    this.#outlet.send(events.closing('completed'), atNs, () => {
      this.#responding = undefined;
    });
  }

  #cancel(): void {
    this.#outlet.cancel();
    if (this.#responding) this.#outlet.send(this.#responding.closing('cancelled'));
    this.#responding = undefined;
  }
}
