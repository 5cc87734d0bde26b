// A TCP connection that stamps at the socket itself, so that framing, masking and TLS lie outside every stamp.
import { connect, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { type HostNs, hostNow } from '../clock.ts';
import { isTunable } from '../tunable.ts';
import type { Arrived } from './linux-reader.ts';

const linux = isTunable() ? await import('./linux-reader.ts') : undefined;

/** With them, a thread can sleep while it waits for a message, and still know when that came. */
export const HAS_KERNEL_STAMPS = linux !== undefined;

export class StampedStream extends Duplex {
  readonly socket: Socket;
  /** Right after the latest read. */
  readNs = hostNow();
  /** When the last of that read's bytes came: by the kernel's stamp where there is one to trust, or else the same. */
  arrivedNs = this.readNs;
  /** Right before the latest write. */
  writtenNs = 0 as HostNs;
  /** A write waits for this instant, without sleeping. */
  holdUntilNs = 0;

  static connect(host: string, port: number): StampedStream {
    return new StampedStream((arrived) =>
      linux
        ? linux.readWithKernelStamps((onread) => connect({ host, port, onread }), arrived)
        : readPlainly(connect({ host, port }), arrived),
    );
  }

  /** The server must have been made with `pauseOnConnect`. */
  static accept(socket: Socket): StampedStream {
    return new StampedStream((arrived) =>
      linux
        ? linux.readWithKernelStamps((onread) => linux.reopened(socket, onread), arrived)
        : readPlainly(socket, arrived),
    );
  }

  private constructor(open: (arrived: Arrived) => Socket) {
    super();
    this.socket = open((data, arrivedNs, readNs) => {
      this.readNs = readNs;
      this.arrivedNs = arrivedNs;
      this.push(data);
    });
    this.socket.setNoDelay();
    this.socket.on('end', () => this.push(null));
    this.socket.on('error', (error) => this.destroy(error));
  }

  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const data = Buffer.concat(chunks.map(({ chunk }) => chunk));
    do this.writtenNs = hostNow();
    while (this.writtenNs < this.holdUntilNs);
    this.socket.write(data);
    done();
  }

  override _final(done: () => void): void {
    this.socket.end(done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.socket.destroy();
    done(error);
  }
}

function readPlainly(socket: Socket, arrived: Arrived): Socket {
  return socket
    .on('data', (data: Buffer) => {
      const readNs = hostNow();
      arrived(data, readNs, readNs);
    })
    .resume();
}
