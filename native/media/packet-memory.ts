// The memory that the media loop shares with its owner. Packets stay in their slots; only slot numbers are passed.
//
//   0        8         16       20       24      32                 64
//   +--------+---------+--------+--------+-------+------------------+------------
//   | timeNs | kernelNs| socket | length | error | peer (sockaddr)  | payload …
//   +--------+---------+--------+--------+-------+------------------+------------
//
// timeNs is when to send, and afterwards the stamp. The first RECEIVE_SLOTS slots are filled in rotation by the loop;
// the rest are the owner's to hand out for sending.

export const SLOT_BYTES = 1600;
export const PEER_OFFSET = 32;
export const PAYLOAD_OFFSET = 64;
export const MAX_PAYLOAD_BYTES = SLOT_BYTES - PAYLOAD_OFFSET;
export const RECEIVE_SLOTS = 8192;
export const ALL_SLOTS = 32_768;

/** Indices into `times`, from `slot * TIMES_PER_SLOT`. */
export const TIMES_PER_SLOT = SLOT_BYTES / 8;
export const KERNEL_TIME = 1;
/** Indices into `fields`, from `slot * FIELDS_PER_SLOT`. */
export const FIELDS_PER_SLOT = SLOT_BYTES / 4;
export const SOCKET = 4;
export const LENGTH = 5;
export const ERROR = 6;
/** The error of a packet whose socket closed before it was due. Others are the system's numbers. */
export const NOT_SENT = -1;

/** Indices into `counters`. */
export const REQUESTS = 0;
export const RECEIVED_TAKEN = 1;

const QUEUE_BYTES = (ALL_SLOTS + 2) * 4;

/** Slot numbers on their way from one thread to another. It has room for every slot, so it cannot fill. */
export class SlotQueue {
  readonly #ends: Int32Array;
  readonly #slots: Int32Array;

  constructor(buffer: SharedArrayBuffer, offset: number) {
    this.#ends = new Int32Array(buffer, offset, 2);
    this.#slots = new Int32Array(buffer, offset + 8, ALL_SLOTS);
  }

  push(slot: number): void {
    const tail = this.#ends[1];
    this.#slots[tail & (ALL_SLOTS - 1)] = slot;
    Atomics.store(this.#ends, 1, tail + 1);
  }

  /** The oldest slot, or -1. */
  shift(): number {
    const head = this.#ends[0];
    if (head === Atomics.load(this.#ends, 1)) return -1;
    this.#ends[0] = head + 1;
    return this.#slots[head & (ALL_SLOTS - 1)];
  }
}

export class PacketMemory {
  readonly buffer: SharedArrayBuffer;
  readonly bytes: Uint8Array;
  readonly times: Float64Array;
  readonly fields: Int32Array;
  readonly counters: Int32Array;
  readonly toSend: SlotQueue;
  /** Sent and received packets, in the order of their stamps. */
  readonly done: SlotQueue;

  constructor(buffer = new SharedArrayBuffer(ALL_SLOTS * SLOT_BYTES + 2 * QUEUE_BYTES + 8)) {
    const slotBytes = ALL_SLOTS * SLOT_BYTES;
    this.buffer = buffer;
    this.bytes = new Uint8Array(buffer, 0, slotBytes);
    this.times = new Float64Array(buffer, 0, slotBytes / 8);
    this.fields = new Int32Array(buffer, 0, slotBytes / 4);
    this.toSend = new SlotQueue(buffer, slotBytes);
    this.done = new SlotQueue(buffer, slotBytes + QUEUE_BYTES);
    this.counters = new Int32Array(buffer, slotBytes + 2 * QUEUE_BYTES, 2);
  }

  peer(slot: number): Uint8Array {
    return this.bytes.subarray(slot * SLOT_BYTES + PEER_OFFSET, slot * SLOT_BYTES + PAYLOAD_OFFSET);
  }

  payload(slot: number): Uint8Array {
    const start = slot * SLOT_BYTES + PAYLOAD_OFFSET;
    return this.bytes.subarray(start, start + this.fields[slot * FIELDS_PER_SLOT + LENGTH]);
  }
}
