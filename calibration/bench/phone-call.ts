// The bench's end of a call with a phone. What it does with the phone's sound can change as the call goes on.
import { appendFileSync } from 'node:fs';
import type { CodecName } from '../../engine/audio/codecs.ts';
import { PcapngWriter } from '../../engine/capture/pcapng-writer.ts';
import { type Dialer, type Line, type LineContext, NO_RECORDER, type RecordedPacket } from '../../engine/lines/line.ts';
import { hostAndPort } from '../../engine/network/host-address.ts';
import { RunClock } from '../../engine/run-clock.ts';
import { PRIVATE_FILE } from '../../native/home.ts';

/** RTP and RTCP start with version 2, which no SIP message does. */
const isMedia = ({ payload }: RecordedPacket): boolean => payload[0] >> 6 === 2;

export class PhoneCall {
  readonly clock = new RunClock();
  /** Who is told of the phone's sound. */
  heard: LineContext['heard'] = () => {};
  codec: CodecName = 'pcmu';
  /** Where the phone's media comes from, once any has. */
  source: string | undefined;
  readonly #ended = new AbortController();
  readonly #writer = new PcapngWriter(Date.now());
  /** The signalling so far, until there is a file for it. */
  readonly #held: Uint8Array[] = [this.#writer.header()];
  #captureFile: string | undefined;

  /** Aborts, with the reason in words, if the phone hangs up or the call breaks. */
  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  connect(dial: Dialer['dial'], signal: AbortSignal): Promise<Line> {
    const context: LineContext = {
      clock: this.clock,
      profile: 'clean',
      heard: (...sound) => this.heard(...sound),
      ended: (by, reason) => this.#ended.abort(by === 'agent' ? 'The phone hung up.' : reason),
      recorder: {
        ...NO_RECORDER,
        packet: (packet) => this.#record(packet),
        event: (event) => {
          if (event.type === 'latched') this.source = hostAndPort(event.source);
          else if (event.type === 'media') this.codec = event.formats[0].codec as CodecName;
        },
      },
    };
    return dial(context, signal);
  }

  /** Writes the signalling so far, and all packets from now on, to a new file. Undefined ends that. */
  captureTo(file: string | undefined): void {
    this.#captureFile = file;
    if (file) appendFileSync(file, Buffer.concat(this.#held), { mode: PRIVATE_FILE });
  }

  #record(packet: RecordedPacket): void {
    try {
      if (this.#captureFile) appendFileSync(this.#captureFile, this.#writer.packet(packet));
      else if (!isMedia(packet)) this.#held.push(Buffer.from(this.#writer.packet(packet)));
    } catch (error) {
      this.#ended.abort(`The capture could not be written: ${(error as Error).message}`);
    }
  }
}
