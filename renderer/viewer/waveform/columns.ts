// Fills columns of pixels with few rectangles, since a canvas with no GPU pays for each row of each one.

type Fill = (x: number, y: number, width: number, height: number) => void;

/** Rounds to the screen's own pixels, so that neighbours meet with no seam at any scaling. */
function snappedFill(context: CanvasRenderingContext2D): Fill {
  const scale = context.getTransform().a;
  const snap = (value: number): number => Math.round(value * scale) / scale;
  return (x, y, width, height) =>
    context.fillRect(snap(x), snap(y), snap(x + width) - snap(x), snap(y + height) - snap(y));
}

/** Each column runs from its top down to its bottom. Equal neighbours are one rectangle. */
export function fillBands(
  context: CanvasRenderingContext2D,
  left: number,
  tops: Int16Array,
  bottoms: Int16Array,
): void {
  const fill = snappedFill(context);
  for (let start = 0, end = 1; start < tops.length; end++) {
    if (end < tops.length && tops[end] === tops[start] && bottoms[end] === bottoms[start]) continue;
    if (tops[start] < bottoms[start]) fill(left + start, tops[start], end - start, bottoms[start] - tops[start]);
    start = end;
  }
}

/** Each column rises from `baseY` by its height. They are filled as flat slabs, each as wide as it can be. */
export function fillSkyline(context: CanvasRenderingContext2D, left: number, baseY: number, heights: Int16Array): void {
  const fill = snappedFill(context);
  const [starts, levels] = [new Int32Array(heights.length + 1), new Int16Array(heights.length + 1)];
  for (let column = 0, open = 0; column <= heights.length; column++) {
    const height = column < heights.length ? Math.max(0, heights[column]) : 0;
    let start = column;
    for (; levels[open] > height; open--) {
      start = starts[open];
      fill(left + start, baseY - levels[open], column - start, levels[open] - Math.max(height, levels[open - 1]));
    }
    if (height === levels[open]) continue;
    starts[++open] = start;
    levels[open] = height;
  }
}
