/** None is a multiple of a frame, so a responder or an analysis that rounds to frames cannot hide. */
const FIXED_DELAYS_MS = [137, 213, 353, 457, 806];
const RANDOM_MS = { least: 100, most: 700 };

/** The delays of a sweep: the fixed ones, twice over, and then random ones. */
export function sweepDelaysMs(count: number): number[] {
  const random = (): number =>
    Math.round(8 * (RANDOM_MS.least + Math.random() * (RANDOM_MS.most - RANDOM_MS.least))) / 8;
  return Array.from({ length: count }, (_, index) =>
    index < 2 * FIXED_DELAYS_MS.length ? FIXED_DELAYS_MS[index % FIXED_DELAYS_MS.length] : random(),
  );
}
