import type { Ns } from '../../time.ts';
import { type Page, Spool } from './spool.ts';

const FIRST_PAGE_BYTES = 256;
export const PAGE_BYTES = 32 * 1024;
/** Each entry is the stamp, the kernel's stamp, the packet's length, and the packet. */
const ENTRY_HEAD_BYTES = 20;

/** The packet lies in `page` from `start` up to `end`. */
export type PacketVisitor = (
  page: Buffer,
  start: number,
  end: number,
  atNs: Ns,
  kernelNs: number,
  pageIndex: number,
) => void;

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

let source = { bytes: Buffer.alloc(0) as Buffer, view: new DataView<ArrayBufferLike>(new ArrayBuffer(0)) };

/** For a piece as small as a packet, this is several times as fast as `Buffer.copy`, which allocates. */
function copy(bytes: Buffer, start: number, end: number, into: DataView, at: number): void {
  if (source.bytes !== bytes) source = { bytes, view: viewOf(bytes) };
  const { view } = source;
  let from = start;
  let to = at;
  for (; from + 4 <= end; from += 4, to += 4) into.setInt32(to, view.getInt32(from, true), true);
  for (; from < end; from++, to++) into.setUint8(to, bytes[from]);
}

/** The packets of one stream in the order of the capture, packed into pages. */
export class PacketLog {
  count = 0;
  firstNs = Number.NaN as Ns;
  lastNs = Number.NaN as Ns;
  readonly #spool: Spool;
  readonly #pages: Page[] = [];
  #open = Buffer.allocUnsafe(0);
  #view = viewOf(this.#open);
  #filled = 0;

  constructor(spool = new Spool()) {
    this.#spool = spool;
  }

  add(bytes: Buffer, start: number, end: number, atNs: Ns, kernelNs: number): void {
    const entryBytes = ENTRY_HEAD_BYTES + end - start;
    if (this.#filled + entryBytes > this.#open.length) this.#makeRoom(entryBytes);
    const at = this.#filled;
    this.#view.setFloat64(at, atNs, true);
    this.#view.setFloat64(at + 8, kernelNs, true);
    this.#view.setUint32(at + 16, end - start, true);
    copy(bytes, start, end, this.#view, at + ENTRY_HEAD_BYTES);
    this.#filled += entryBytes;
    if (this.count++ === 0) this.firstNs = atNs;
    this.lastNs = atNs;
  }

  /** Hands the last page to the spool, for a stream that seems to be over. It may still go on. */
  rest(): void {
    this.#turnPage();
    this.#open = Buffer.allocUnsafe(0);
    this.#view = viewOf(this.#open);
  }

  page(index: number, room?: Buffer): Buffer {
    return index < this.#pages.length
      ? this.#spool.fetch(this.#pages[index], room)
      : this.#open.subarray(0, this.#filled);
  }

  get pageCount(): number {
    return this.#pages.length + 1;
  }

  /** Each page is good only until the next. */
  visit(visitor: PacketVisitor): void {
    const room = Buffer.allocUnsafe(PAGE_BYTES);
    for (let index = 0; index < this.pageCount; index++) this.visitPage(index, visitor, room);
  }

  /** A page holds a few seconds of a stream. */
  visitPage(index: number, visitor: PacketVisitor, room?: Buffer): void {
    const page = this.page(index, room);
    const view = viewOf(page);
    for (let at = 0; at < page.length;) {
      const end = at + ENTRY_HEAD_BYTES + view.getUint32(at + 16, true);
      visitor(page, at + ENTRY_HEAD_BYTES, end, view.getFloat64(at, true) as Ns, view.getFloat64(at + 8, true), index);
      at = end;
    }
  }

  #turnPage(): void {
    if (this.#filled > 0) this.#pages.push(this.#spool.keep(this.#open.subarray(0, this.#filled)));
    this.#filled = 0;
  }

  /** Pages start small, since much that looks like RTP is a stray packet or two. */
  #makeRoom(entryBytes: number): void {
    if (this.#open.length >= PAGE_BYTES) this.#turnPage();
    const neededBytes = this.#filled + entryBytes;
    if (neededBytes <= this.#open.length) return;
    const grownBytes = Math.min(PAGE_BYTES, Math.max(FIRST_PAGE_BYTES, 8 * this.#open.length));
    this.#open = Buffer.concat([this.#open.subarray(0, this.#filled)], Math.max(neededBytes, grownBytes));
    this.#view = viewOf(this.#open);
  }
}
