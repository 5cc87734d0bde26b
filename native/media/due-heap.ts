import { ALL_SLOTS, TIMES_PER_SLOT } from './packet-memory.ts';

/** The slots that wait to be sent, earliest first: a binary heap that never allocates. */
export class DueHeap {
  readonly #times: Float64Array;
  readonly #slots = new Int32Array(ALL_SLOTS);
  size = 0;

  constructor(times: Float64Array) {
    this.#times = times;
  }

  get first(): number {
    return this.#slots[0];
  }

  add(slot: number): void {
    let at = this.size++;
    while (at > 0 && this.#before(slot, this.#slots[(at - 1) >> 1])) {
      this.#slots[at] = this.#slots[(at - 1) >> 1];
      at = (at - 1) >> 1;
    }
    this.#slots[at] = slot;
  }

  removeFirst(): void {
    const last = this.#slots[--this.size];
    let at = 0;
    for (let child = 1; child < this.size; child = 2 * at + 1) {
      if (child + 1 < this.size && this.#before(this.#slots[child + 1], this.#slots[child])) child++;
      if (!this.#before(this.#slots[child], last)) break;
      this.#slots[at] = this.#slots[child];
      at = child;
    }
    this.#slots[at] = last;
  }

  #before(slot: number, other: number): boolean {
    return this.#times[slot * TIMES_PER_SLOT] < this.#times[other * TIMES_PER_SLOT];
  }
}
