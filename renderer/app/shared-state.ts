import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that several screens read. `use` renders its component again whenever the value changes. */
export class Shared<Value> {
  #value: Value;
  readonly #readers = new Set<(value: { value: Value }) => void>();

  constructor(value: Value) {
    this.#value = value;
  }

  get(): Value {
    return this.#value;
  }

  set(value: Value): void {
    this.#value = value;
    for (const reader of this.#readers) reader({ value });
  }

  use(): Value {
    const [, update] = useState({ value: this.#value });
    useLayoutEffect(() => {
      this.#readers.add(update);
      return () => void this.#readers.delete(update);
    }, []);
    return this.#value;
  }
}
