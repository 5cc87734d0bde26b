// Writes a run folder as the run goes, so that a crash loses only the turn in progress.
import { appendFileSync, chmodSync, closeSync, mkdirSync, openSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../native/home.ts';
import { InputError } from '../errors.ts';
import type { CallRecorder, RecordedPacket } from '../lines/line.ts';
import type { Stimulus } from '../stimuli/stimulus.ts';
import type { CallEvent } from './events.ts';
import { callFile, type Manifest } from './manifest.ts';
import { PcapngWriter } from './pcapng-writer.ts';

const FLUSH_EVERY_MS = 500;
const BUFFER_BYTES = 64 * 1024;

/** Throws unless a run can go here. A run is never overwritten. */
export function refuseUsedFolder(folder: string): void {
  try {
    if (readdirSync(folder).length === 0) return;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return;
    throw error;
  }
  throw new InputError(`${folder} is not empty, and a run is never overwritten. Give --out a new folder.`);
}

/** Makes a run's folder, private to the user, and writes its run.json. */
export function createRunFolder(folder: string, manifest: object): void {
  refuseUsedFolder(folder);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  chmodSync(folder, PRIVATE_FOLDER);
  // Of two instances that were given one folder, only one gets to create this.
  writeNew(join(folder, 'run.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

export function startRun(folder: string, manifest: Manifest, stimuli: readonly Stimulus[]): void {
  createRunFolder(folder, manifest);
  for (const name of ['stimuli', 'calls']) mkdirSync(join(folder, name), { mode: PRIVATE_FOLDER });
  for (const { record, bytes } of stimuli) writeNew(join(folder, 'stimuli', record.file), bytes);
}

function writeNew(path: string, data: string | Uint8Array): void {
  try {
    writeFileSync(path, data, { mode: PRIVATE_FILE, flag: 'wx' });
  } catch (error) {
    throw Object.assign(error as Error, { path });
  }
}

class AppendOnlyFile {
  readonly #descriptor: number;
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #filled = 0;

  constructor(path: string) {
    this.#descriptor = openSync(path, 'ax', PRIVATE_FILE);
  }

  append(bytes: Uint8Array): void {
    if (this.#filled + bytes.length > BUFFER_BYTES) this.flush();
    if (bytes.length > BUFFER_BYTES) {
      appendFileSync(this.#descriptor, bytes);
    } else {
      this.#buffer.set(bytes, this.#filled);
      this.#filled += bytes.length;
    }
  }

  flush(): void {
    if (this.#filled > 0) appendFileSync(this.#descriptor, this.#buffer.subarray(0, this.#filled));
    this.#filled = 0;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** One call's files. After a failed write it writes nothing more, so no event can speak of packets that are missing. */
export class CallFiles implements CallRecorder {
  readonly #folder: string;
  readonly #call: number;
  readonly #failed: (error: Error) => void;
  readonly #capture: PcapngWriter;
  readonly #files = new Map<string, AppendOnlyFile>();
  readonly #timer = setInterval(() => this.#flush(), FLUSH_EVERY_MS);
  #writable = true;

  constructor(folder: string, manifest: Manifest, call: number, failed: (error: Error) => void) {
    this.#folder = folder;
    this.#call = call;
    this.#failed = failed;
    this.#capture = new PcapngWriter(manifest.started_unix_ms);
  }

  event(event: CallEvent): void {
    this.#flush();
    this.append('events.jsonl', Buffer.from(`${JSON.stringify(event)}\n`));
    this.#flush();
  }

  append(extension: string, bytes: Uint8Array): void {
    this.#guard(() => {
      const file = this.#files.getOrInsertComputed(
        extension,
        () => new AppendOnlyFile(join(this.#folder, callFile(this.#call, extension))),
      );
      file.append(bytes);
    });
  }

  packet(packet: RecordedPacket): void {
    if (!this.#files.has('pcapng')) this.append('pcapng', this.#capture.header());
    this.append('pcapng', this.#capture.packet(packet));
  }

  close(): void {
    clearInterval(this.#timer);
    this.#flush();
    this.#writable = false;
    for (const file of this.#files.values()) file.close();
  }

  #flush(): void {
    this.#guard(() => {
      for (const file of this.#files.values()) file.flush();
    });
  }

  #guard(write: () => void): void {
    if (!this.#writable) return;
    try {
      write();
    } catch (error) {
      this.#writable = false;
      this.#failed(Object.assign(error as Error, { path: this.#folder }));
    }
  }
}
