// Puts a network between a call and its socket, so that the capture is at the caller's side of it.
//
//   call ── stamp ──► channel ──► socket     A packet leaves late by its delay, which is then taken off its stamp.
//   call ◄── stamp ── channel ◄── socket     A packet is stamped as it comes, and held for the delay added to that.
//
// Stamps are still the media loop's own, so a profile costs no accuracy, and hides no lateness of this host's.
import { type HostNs, hostNow } from '../../native/clock.ts';
import type { Sent, SocketOwner, TimedSocket } from '../../native/media/media-loop.ts';
import { datagramKind } from '../rtp/packet.ts';
import { Channel } from './channel.ts';
import type { Profile } from './profiles.ts';

/** Hears each packet's fate. `atNs` is its stamp in the capture, or for a lost one, when it entered the network. */
export type FateListener = (direction: 'sent' | 'received', atNs: HostNs, delayNs: number | undefined) => void;

/** A whole answer sent at once fits. Past this, the network's queue is full and drops what comes. */
const MOST_HELD = 10_000;

interface Leaving {
  readonly dueNs: HostNs;
  readonly delayNs: number | undefined;
  readonly sent: Sent;
  result?: Parameters<Sent>[0];
}

interface Held {
  readonly untilNs: HostNs;
  deliver(): void;
}

export class Impairment {
  readonly #up: Channel;
  readonly #down: Channel;
  readonly #tell: FateListener | undefined;
  /** In the order in which the call sent them, which is how it must hear of them. */
  readonly #leaving: Leaving[] = [];
  /** In the order in which they are to arrive. */
  readonly #held: Held[] = [];

  constructor(profile: Profile, seed: number, tell?: FateListener) {
    this.#up = new Channel(profile, 2 * seed);
    this.#down = new Channel(profile, 2 * seed + 1);
    this.#tell = tell;
  }

  /** What the real socket is opened with. */
  inFrontOf(owner: SocketOwner): SocketOwner {
    return {
      received: (payload, source, stampNs, kernelNs) => {
        if (datagramKind(payload) === 'stun') return owner.received(payload, source, stampNs, kernelNs);
        const delayNs = this.#held.length < MOST_HELD ? this.#down.delayNs(stampNs) : undefined;
        if (delayNs === undefined) return this.#tell?.('received', stampNs, undefined);
        const [bytes, untilNs] = [payload.slice(), (stampNs + delayNs) as HostNs];
        const deliver = (): void => {
          this.#tell?.('received', untilNs, delayNs);
          owner.received(bytes, source, untilNs, kernelNs && ((kernelNs + delayNs) as HostNs));
        };
        this.#held.splice(this.#held.findLastIndex((held) => held.untilNs <= untilNs) + 1, 0, { untilNs, deliver });
      },
      tick: () => {
        this.#release();
        owner.tick();
      },
    };
  }

  /** What the call sends on. */
  over(socket: TimedSocket): TimedSocket {
    return {
      ...socket,
      sendAt: (dueNs, payload, peer, sent) => {
        if (datagramKind(payload) === 'stun') return socket.sendAt(dueNs, payload, peer, sent);
        const delayNs = this.#up.delayNs(dueNs);
        const leaving: Leaving = { dueNs, delayNs, sent };
        this.#leaving.push(leaving);
        if (delayNs === undefined) {
          leaving.result = { stampNs: dueNs };
          return true;
        }
        return socket.sendAt((dueNs + delayNs) as HostNs, payload, peer, (result) => {
          leaving.result = 'errno' in result ? result : { stampNs: (result.stampNs - delayNs) as HostNs };
        });
      },
      close: () => socket.close().then(() => this.#release()),
    };
  }

  #release(): void {
    const nowNs = hostNow();
    for (let next = this.#leaving[0]; next?.result && next.dueNs <= nowNs; next = this.#leaving[0]) {
      this.#leaving.shift();
      if ('stampNs' in next.result) this.#tell?.('sent', next.result.stampNs, next.delayNs);
      next.sent(next.result);
    }
    while (this.#held[0]?.untilNs <= nowNs) this.#held.shift()?.deliver();
  }
}
