import { randomInt } from 'node:crypto';
import type { TimedSocket } from '../../native/media/media-loop.ts';
import { CODECS, type Encoder } from '../audio/codecs.ts';
import { Mixer } from '../audio/mixer.ts';
import type { Endpoint, LineContext, Playback } from '../lines/line.ts';
import { afterMs, msBetween, NS_PER_S, type Ns, samplesIn } from '../time.ts';
import { keyPressPayloads } from './key-presses.ts';
import type { Media } from './media.ts';
import { type RtpFields, rtpPacket } from './packet.ts';
import { type GridPlace, type Role, takeGridPlace } from './send-grid.ts';

export interface SenderOptions {
  readonly role: Role;
  /** How far ahead packets are queued: the longest stall of this thread that cannot disturb them. */
  readonly leadMs: number;
  /** Sends no packet for a frame with nothing to play. */
  readonly suppressSilence?: boolean;
  /** Without it, one is drawn. */
  readonly ssrc?: number;
}

/** Time enough for the media loop to notice a stream's first packet. */
const START_MS = 15;
/** A stream this far behind, as after the process was suspended, skips ahead and does not send what it missed. */
const SKIP_MS = 1000;
/** An event follows its frame, so that packets leave in the order of their numbers. */
const EVENT_BEHIND_MS = 1;

/** The sending half of an RTP session. Its timestamps follow the media clock, whatever is sent or left out. */
export class RtpSender {
  readonly #socket: TimedSocket;
  readonly #context: LineContext;
  readonly #options: SenderOptions;
  readonly #place: GridPlace;
  #media: Media;
  #encoder: Encoder;
  #mixer: Mixer;
  #frame = new Int16Array();
  #ssrc: number;
  #sequence = randomInt(2 ** 15);
  /** The timestamp of the packet that was last due, and when. */
  #timestamp = randomInt(2 ** 31);
  #timestampNs: Ns;
  #framesSent = 0;
  #counts = { packets: 0, octets: 0 };
  #inTalkspurt = false;
  #press: { readonly payloads: Uint8Array[]; timestamp?: number } | undefined;
  #heldBack: { readonly atNs: Ns; readonly byMs: number } | undefined;

  constructor(socket: TimedSocket, context: LineContext, options: SenderOptions, media: Media, encoder: Encoder) {
    this.#socket = socket;
    this.#context = context;
    this.#options = options;
    this.#ssrc = options.ssrc ?? randomInt(2 ** 32);
    this.#place = takeGridPlace(options.role);
    this.#media = media;
    this.#encoder = encoder;
    this.#timestampNs = this.#soonest();
    this.#mixer = this.#newMixer(this.#timestampNs);
  }

  /** How much later than it was played a sound lies in the packets. */
  get codecDelayMs(): number {
    return CODECS[this.#media.formats[0].codec].delayMs;
  }

  get sampleRateHz(): number {
    return this.#mixer.timing.sampleRateHz;
  }

  /** The last frame that was queued, and the counts up to it, as a sender report gives them. */
  get latest(): { ssrc: number; timestamp: number; dueNs: Ns; packets: number; octets: number } {
    return { ssrc: this.#ssrc, timestamp: this.#timestamp, dueNs: this.#timestampNs, ...this.#counts };
  }

  /** Takes effect after the packets already queued. Sound under way goes on only if its frames stay as they were. */
  change(media: Media, encoder: Encoder): void {
    const before = this.#media;
    const { codec } = media.formats[0];
    this.#media = media;
    if (codec !== before.formats[0].codec) this.#encoder = encoder;
    const sameFrames = CODECS[codec].sampleRateHz === this.sampleRateHz && media.ptimeMs === before.ptimeMs;
    if (!sameFrames || media.sending !== before.sending) this.#restart(this.#mixer.nextDueNs);
  }

  play(samples: Int16Array, atNs?: Ns): Playback {
    return this.#mixer.play(samples, atNs);
  }

  /** Sends to another address than the one agreed, until the next change. */
  redirect(remote: Endpoint): void {
    if (remote !== this.#media.remote) this.#media = { ...this.#media, remote };
  }

  /** Goes on as a new source, with new numbering. */
  changeSource(): void {
    this.#ssrc = randomInt(2 ** 32);
    this.#sequence = randomInt(2 ** 15);
    this.#timestamp = randomInt(2 ** 31);
    this.#counts = { packets: 0, octets: 0 };
    this.#inTalkspurt = false;
  }

  /** Sends a key as telephone events beside the next frames, and says whether the far end takes those. */
  press(key: string): boolean {
    const { eventPayloadType, ptimeMs, formats } = this.#media;
    if (eventPayloadType === undefined) return false;
    this.#press = { payloads: keyPressPayloads(key, ptimeMs, CODECS[formats[0].codec].rtpClockHz) };
    return true;
  }

  /** Sends the packet that carries an instant late, by less than a frame, where no receiver can expect it. */
  holdBack(atNs: Ns, byMs: number): void {
    this.#heldBack = { atNs, byMs };
  }

  /** Queues the packets that have come within the lead. */
  topUp(): void {
    const nowNs = this.#context.clock.now();
    if (msBetween(this.#mixer.nextDueNs, nowNs) > SKIP_MS) this.#restart(this.#soonest());
    while (msBetween(nowNs, this.#mixer.nextDueNs) < this.#options.leadMs) this.#queueFrame();
  }

  close(): void {
    this.#mixer.close();
    this.#place.release();
  }

  #queueFrame(): void {
    const mixer = this.#mixer;
    const { nextFrame: frame, nextDueNs: dueNs } = mixer;
    if (this.#frame.length !== mixer.timing.frameSamples) this.#frame = new Int16Array(mixer.timing.frameSamples);
    const samples = this.#frame;
    const sounding = mixer.fill(samples);
    const { sending, formats, ptimeMs } = this.#media;
    const [{ payloadType, codec }] = formats;
    const ticks = Math.round(((dueNs - this.#timestampNs) * CODECS[codec].rtpClockHz) / NS_PER_S);
    this.#timestamp = (this.#timestamp + ticks) % 2 ** 32;
    this.#timestampNs = dueNs;
    const marker = !this.#inTalkspurt;
    this.#inTalkspurt = sending && (sounding || !this.#options.suppressSilence);
    if (!this.#inTalkspurt) {
      mixer.sent(frame, undefined);
      return;
    }

    this.#framesSent++;
    const held = this.#heldBack;
    const leavesNs =
      held && held.atNs >= dueNs && msBetween(dueNs, held.atNs) < ptimeMs ? afterMs(dueNs, held.byMs) : dueNs;
    const fields = { marker, payloadType, timestamp: this.#timestamp };
    this.#send(leavesNs, fields, this.#encoder.encode(samples), (atNs) => mixer.sent(frame, atNs));
    this.#queueEvent(afterMs(leavesNs, EVENT_BEHIND_MS));
  }

  #queueEvent(leavesNs: Ns): void {
    const press = this.#press;
    const payload = press?.payloads.shift();
    const payloadType = this.#media.eventPayloadType;
    if (!press || !payload || payloadType === undefined) return;
    const marker = press.timestamp === undefined;
    press.timestamp ??= this.#timestamp;
    this.#send(leavesNs, { marker, payloadType, timestamp: press.timestamp }, payload);
  }

  #send(
    leavesNs: Ns,
    { marker, payloadType, timestamp }: Omit<RtpFields, 'sequence' | 'ssrc'>,
    payload: Uint8Array,
    sent?: (atNs: Ns) => void,
  ): void {
    this.#sequence = (this.#sequence + 1) % 2 ** 16;
    this.#counts.packets++;
    this.#counts.octets += payload.length;
    const packet = rtpPacket({ marker, payloadType, timestamp, sequence: this.#sequence, ssrc: this.#ssrc }, payload);
    const { remote } = this.#media;
    const { clock, recorder, ended } = this.#context;
    const queued = this.#socket.sendAt(clock.toHost(leavesNs), packet, remote, (result) => {
      if ('errno' in result) {
        ended('failure', `The system would not send media to ${remote.address}. Check the route and the firewall.`);
        return;
      }
      const atNs = clock.fromHost(result.stampNs);
      const source = this.#socket.local;
      recorder.packet({ atNs, direction: 'sent', transport: 'udp', source, destination: remote, payload: packet });
      sent?.(atNs);
    });
    if (!queued) ended('failure', 'This host cannot queue the media of so many calls. Lower --concurrency.');
  }

  #restart(startNs: Ns): void {
    this.#mixer.close();
    this.#mixer = this.#newMixer(startNs);
  }

  #newMixer(startNs: Ns): Mixer {
    const { sampleRateHz } = CODECS[this.#media.formats[0].codec];
    const frameSamples = samplesIn(this.#media.ptimeMs, sampleRateHz);
    return new Mixer({ sampleRateHz, frameSamples, startNs, framesBefore: this.#framesSent });
  }

  #soonest(): Ns {
    const { clock } = this.#context;
    return clock.fromHost(this.#place.from(clock.toHost(afterMs(clock.now(), START_MS))));
  }
}
