// The usual ways to time a reply, each set up as favourably as its idea allows.
import loadDetector from '@echogarden/fvad-wasm';
import { levelDbov } from '../../engine/analysis/levels.ts';
import { joined, lengthOf, type Span } from '../../engine/analysis/spans.ts';
import { MU_LAW } from '../../engine/audio/g711.ts';
import { samplesIn } from '../../engine/time.ts';
import { CALL_MS, DEPTH_MS, type KnownCall, PACKET_MS } from './calls.ts';

const RATE_HZ = 8000;
const FRAME_MS = 10;
const FRAME = samplesIn(FRAME_MS, RATE_HZ);
const THRESHOLD_DBOV = -45;
/** WebRTC's most aggressive mode, which holds on to speech for the shortest time. */
const DETECTOR_MODE = 3;
const WORD_PAUSE_MS = 300;
const LEAST_SPEECH_MS = 100;

/** A wait that a method found, and where it has the question end. */
export interface Reading {
  readonly t0Ms: number;
  readonly waitMs: number;
}

type IsActive = (frame: Int16Array) => boolean;

function recording(packets: readonly { atMs: number; payload: Uint8Array }[]): Int16Array {
  const samples = new Int16Array(samplesIn(CALL_MS + 1000, RATE_HZ));
  for (const { atMs, payload } of packets)
    samples.set(
      Int16Array.from(payload, (code) => MU_LAW.levels[code]),
      samplesIn(atMs, RATE_HZ),
    );
  return samples;
}

function playedOut({ received }: KnownCall): Int16Array {
  return recording(
    received.flatMap(({ atMs, dueMs, payload }) =>
      atMs <= dueMs + DEPTH_MS ? { atMs: dueMs + DEPTH_MS, payload } : [],
    ),
  );
}

function appended({ received }: KnownCall): Int16Array {
  return recording(received.map(({ payload }, index) => ({ atMs: received[0].atMs + index * PACKET_MS, payload })));
}

/** In milliseconds. */
function talkIn(samples: Int16Array, isActive: IsActive): Span[] {
  const active: Span[] = [];
  for (let at = 0, ms = 0; at + FRAME <= samples.length; at += FRAME, ms += FRAME_MS) {
    if (isActive(samples.subarray(at, at + FRAME))) active.push({ from: ms, to: ms + FRAME_MS });
  }
  return joined(active, WORD_PAUSE_MS).filter((talk) => lengthOf(talk) >= LEAST_SPEECH_MS);
}

function gaps({ sent }: KnownCall, heard: Int16Array, detector: () => IsActive): Reading[] {
  const replies = talkIn(heard, detector());
  return talkIn(recording(sent), detector()).flatMap(({ to }) => {
    const reply = replies.find(({ from }) => from > to);
    return reply ? { t0Ms: to, waitMs: reply.from - to } : [];
  });
}

const byEnergy = (): IsActive => (frame) => levelDbov(frame) > THRESHOLD_DBOV;

const library = await loadDetector();
const room = library._malloc(2 * FRAME);

function byDetector(): IsActive {
  const detector = library._fvad_new();
  library._fvad_set_sample_rate(detector, RATE_HZ);
  library._fvad_set_mode(detector, DETECTOR_MODE);
  return (frame) => {
    library.HEAP16.set(frame, room / 2);
    return library._fvad_process(detector, room, FRAME) === 1;
  };
}

export interface Method {
  readonly name: string;
  /** The true figure that it aims at. */
  readonly truth: 'ingressMs' | 'playoutMs';
  read(call: KnownCall): Reading[];
}

export const USUAL_METHODS: readonly Method[] = [
  {
    name: `an energy threshold (${THRESHOLD_DBOV} dBov, ${FRAME_MS} ms frames) on a time-aligned recording`,
    truth: 'playoutMs',
    read: (call) => gaps(call, playedOut(call), byEnergy),
  },
  {
    name: "WebRTC's voice activity detector on a time-aligned recording",
    truth: 'playoutMs',
    read: (call) => gaps(call, playedOut(call), byDetector),
  },
  {
    name: 'the first packet after the true end of the question',
    truth: 'ingressMs',
    read: ({ turns, received }) =>
      turns.map(({ t0Ms }) => ({ t0Ms, waitMs: (received.find(({ atMs }) => atMs > t0Ms)?.atMs ?? CALL_MS) - t0Ms })),
  },
  {
    name: 'the same threshold on a recorder that appends payloads as they come',
    truth: 'ingressMs',
    read: (call) => gaps(call, appended(call), byEnergy),
  },
];
