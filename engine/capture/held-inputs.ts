// Keeps a run's decoded calls while it is open in the window, so that judging it again reads nothing.
import { totalmem } from 'node:os';
import { basename } from 'node:path';
import type { Report } from '../report/schema.ts';
import type { Choices } from './choices.ts';
import type { Input } from './inputs.ts';
import { openInput, tracksOfCall } from './open.ts';
import type { Opened, SourceCall } from './source.ts';
import type { CallTracks } from './track.ts';

/** Of samples, for all open runs together. What the analysis learns of a call takes about as much again. */
const ROOM = { bytes: Math.min(totalmem() / 16, 2 ** 30) };

/** What comes after the room is used up is read anew each time. In a pass over all calls, evicting would keep none. */
export class HeldInputs {
  readonly #choices: Choices;
  readonly #room: { bytes: number };
  readonly #held = new Map<string, Opened>();
  #usedBytes = 0;
  #closed = false;

  constructor(choices: Choices, room = ROOM) {
    this.#choices = choices;
    this.#room = room;
  }

  /** As `openInput`. Closing what it gives frees only what is not held. */
  async open(input: Input, signal?: AbortSignal): Promise<Opened> {
    if (!this.#held.has(input.path)) {
      const opened = await openInput(input, this.#choices, signal);
      if (!this.#hasRoom() || this.#held.has(input.path) || signal?.aborted) return opened;
      const sources = opened.sources.map((source) => ({
        ...source,
        calls: source.calls.map((call) => this.#hold(call)),
      }));
      this.#held.set(input.path, { ...opened, sources });
    }
    return { ...(this.#held.get(input.path) as Opened), close: () => undefined };
  }

  /** Opens only as many of the inputs as it takes to find the call, starting with those of its file's name. */
  async tracksOf(inputs: readonly Input[], report: Report, call: number): Promise<CallTracks> {
    const source = report.sources[report.calls.find((each) => each.call === call)?.source ?? -1];
    const isNamed = ({ path }: Input): boolean => source.name.includes(basename(path));
    for (const input of source ? inputs.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a))) : []) {
      const opened = await this.open(input);
      try {
        if (opened.sources.some(({ context }) => context.source.id === source.id))
          return await tracksOfCall(opened, report, call);
      } finally {
        opened.close();
      }
    }
    return tracksOfCall({ sources: [] }, report, call);
  }

  close(): void {
    for (const opened of this.#held.values()) opened.close();
    this.#held.clear();
    this.#room.bytes += this.#usedBytes;
    this.#usedBytes = 0;
    this.#closed = true;
  }

  #hasRoom(): boolean {
    return this.#room.bytes > 0 && !this.#closed;
  }

  #hold({ call, load, captures }: SourceCall): SourceCall {
    let loaded: Awaited<ReturnType<typeof load>> | undefined;
    let hashed: ReturnType<typeof captures> | undefined;
    return {
      call,
      captures: () => {
        hashed ??= captures();
        return hashed;
      },
      load: async () => {
        const result = loaded ?? (await load());
        if (loaded || !this.#hasRoom()) return result;
        const bytes = result.tracks.caller.samples.byteLength + result.tracks.agent.samples.byteLength;
        this.#room.bytes -= bytes;
        this.#usedBytes += bytes;
        loaded = result;
        return result;
      },
    };
  }
}
