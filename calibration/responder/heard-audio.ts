import { afterSamples, type Ns, samplesIn } from '../../engine/time.ts';

export interface Piece {
  readonly firstSample: number;
  readonly samples: Int16Array;
  readonly atNs: Ns;
}

const KEPT_MS = 60_000;
const PIECES_FOR_TRANSIT = 25;

/** The last minute of what the responder heard, on the sender's timeline, with the stamp of each piece. */
export class HeardAudio {
  readonly sampleRateHz: number;
  readonly #pieces: Piece[] = [];
  /** One past the latest sample. */
  endSample = 0;

  constructor(sampleRateHz: number) {
    this.sampleRateHz = sampleRateHz;
  }

  add(piece: Piece): void {
    this.#pieces.push(piece);
    this.endSample = Math.max(this.endSample, piece.firstSample + piece.samples.length);
  }

  /** Lets go of what lies before a sample, or over a minute back. */
  forget(beforeSample: number): void {
    const oldest = Math.max(beforeSample, this.endSample - samplesIn(KEPT_MS, this.sampleRateHz));
    while (this.#pieces.length > PIECES_FOR_TRANSIT && this.#pieces[1].firstSample < oldest) this.#pieces.shift();
  }

  /** What was lost, or has not come, reads as silence. */
  read(from: number, to: number): Int16Array {
    const read = new Int16Array(Math.max(0, to - from));
    for (const { firstSample, samples } of this.#pieces) {
      const [start, end] = [Math.max(from, firstSample), Math.min(to, firstSample + samples.length)];
      if (start < end) read.set(samples.subarray(start - firstSample, end - firstSample), start - from);
    }
    return read;
  }

  /** When a sample arrived. For one that has not, it is when it would by the quickest recent transit. */
  instantOf(sample: number): Ns {
    const by = ({ atNs, firstSample }: Piece): Ns => afterSamples(atNs, sample - firstSample, this.sampleRateHz);
    const carrier = this.#pieces.findLast(
      ({ firstSample, samples }) => sample >= firstSample && sample < firstSample + samples.length,
    );
    return carrier ? by(carrier) : (Math.min(...this.#pieces.slice(-PIECES_FOR_TRANSIT).map(by)) as Ns);
  }
}
