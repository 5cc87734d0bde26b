// Text → records. JSON Lines and logs are streamed; only JSON that spans lines is held whole.
import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import { InputError } from '../errors.ts';
import { isFields, parsed } from '../json-fields.ts';
import type { TraceRecord } from './reader.ts';

/** One line, or one JSON value over many lines. */
const MAX_RECORD_MB = 128;
const SNIFFED_BYTES = 64;

/** `{` or `[` alone or before the first object: how JSON that spans lines begins, and no log line does. */
const OPENS_DOCUMENT = /^(?:\{\s*$|\[\s*(?:$|\{))/;
/** Any other line ends such JSON, so that a stray bracket in a log cannot swallow the rest. */
const IN_DOCUMENT = /^(?:$|[\s{}\],"]|\[\s*(?:$|[[\]{"]))/;
/** Python's json module writes these, which are not JSON. */
const PYTHON_NON_NUMBERS = /-?\b(?:NaN|Infinity)\b/g;
/** The members by which a record says what it is. The values at the end of a log line have none of them. */
const NAMES_OF_KIND = ['type', 'format', 'message', 'msg', 'processor', 'record'];

/** Without a terminal's colours, or the unbreakable spaces of a log that was copied from a web page. */
function plain(line: string): string {
  return (line.includes('\x1b') ? stripVTControlCharacters(line) : line).replaceAll('\u00a0', ' ');
}

/** A line as it is or, where a logger or a container put its own words before a record, that record. */
function recordIn(line: string): TraceRecord {
  const value = line.trimEnd().endsWith('}') ? parsed(line.slice(line.indexOf('{'))) : undefined;
  return isFields(value) && NAMES_OF_KIND.some((name) => name in value) ? value : line;
}

export class RecordSplitter {
  /** The lines at which JSON began that could not be read. */
  readonly damaged: number[] = [];
  readonly #origin: string;
  readonly #emit: (record: TraceRecord) => void;
  readonly #decoder = new StringDecoder();
  #rest = '';
  #line = 0;
  #begun = false;
  #endedInCr = false;
  #document: { readonly line: number; readonly closer: string; text: string } | undefined;

  constructor(origin: string, emit: (record: TraceRecord) => void) {
    this.#origin = origin;
    this.#emit = emit;
  }

  /** False if the file turns out not to be text, so that no more of it need be read. */
  write(bytes: Uint8Array): boolean {
    if (this.#line === 0 && this.#rest === '' && bytes.subarray(0, SNIFFED_BYTES).includes(0)) return false;
    const lines = this.#linesIn(this.#decoder.write(bytes));
    lines[0] = this.#rest + lines[0];
    this.#rest = lines.pop() ?? '';
    for (const line of lines) this.#take(line);
    if (this.#rest.length + (this.#document?.text.length ?? 0) > MAX_RECORD_MB * 2 ** 20) {
      throw new InputError(
        `${this.#origin}: line ${this.#document?.line ?? this.#line + 1} starts a record of over ${MAX_RECORD_MB} MB. Save the trace with one JSON object a line.`,
      );
    }
    return true;
  }

  end(): void {
    this.#take(this.#rest + this.#decoder.end());
    this.#closeDocument();
  }

  /** A line ends in LF, CR, or CRLF, which may lie across two chunks. */
  #linesIn(chunk: string): string[] {
    const text = this.#endedInCr && chunk[0] === '\n' ? chunk.slice(1) : chunk;
    this.#endedInCr = chunk.endsWith('\r');
    return text.split(text.includes('\r') ? /\r\n?|\n/ : '\n');
  }

  #take(line: string): void {
    this.#line++;
    if (this.#document && !IN_DOCUMENT.test(line)) this.#closeDocument();
    if (this.#document) {
      this.#document.text += `${line}\n`;
      if (line[0] === this.#document.closer && line.trim().length === 1) this.#closeDocument();
      return;
    }
    const text = line.trim();
    if (text === '') return;
    const isFirst = !this.#begun;
    this.#begun = true;
    if ((text[0] === '{' || OPENS_DOCUMENT.test(text)) && this.#emitJson(text)) return;
    // Further down, what is indented belongs to a log's message.
    const opens = (isFirst || line[0] === text[0]) && OPENS_DOCUMENT.test(text);
    if (opens) this.#document = { line: this.#line, closer: text[0] === '{' ? '}' : ']', text: `${line}\n` };
    else if (line.startsWith('{"')) this.damaged.push(this.#line);
    else this.#emit(recordIn(plain(line)));
  }

  #closeDocument(): void {
    const document = this.#document;
    this.#document = undefined;
    if (document && !this.#emitJson(document.text)) this.damaged.push(document.line);
  }

  #emitJson(text: string): boolean {
    const value = parsed(text) ?? parsed(text.replace(PYTHON_NON_NUMBERS, 'null'));
    if (isFields(value)) this.#emit(value);
    else if (Array.isArray(value)) for (const item of value.filter(isFields)) this.#emit(item);
    return value !== undefined;
  }
}
