// Fills columns of pixels with few calls, since a canvas with no GPU pays for each one, and for each of its rows.

type Fill = (x: number, y: number, width: number, height: number) => void;

/**
 * Fills rectangles that do not overlap, rounded to the screen's own pixels so that neighbours meet with no seam at
 * any scaling. Those that are one pixel thin, as most are, go as the lines of one path, at a fraction of the cost.
 */
function fillAll(context: CanvasRenderingContext2D, draw: (fill: Fill) => void): void {
  const scale = context.getTransform().a;
  context.save();
  context.scale(1 / scale, 1 / scale);
  context.beginPath();
  draw((x, y, width, height) => {
    const left = Math.round(x * scale);
    const top = Math.round(y * scale);
    const right = Math.round((x + width) * scale);
    const bottom = Math.round((y + height) * scale);
    if (right - left === 1) {
      context.moveTo(left + 0.5, top);
      context.lineTo(left + 0.5, bottom);
    } else if (bottom - top === 1) {
      context.moveTo(left, top + 0.5);
      context.lineTo(right, top + 0.5);
    } else context.fillRect(left, top, right - left, bottom - top);
  });
  context.strokeStyle = context.fillStyle;
  context.stroke();
  context.restore();
}

/** Each column runs from its top down to its bottom. Equal neighbours are one rectangle. */
export function fillBands(
  context: CanvasRenderingContext2D,
  left: number,
  tops: Int16Array,
  bottoms: Int16Array,
): void {
  fillAll(context, (fill) => {
    for (let start = 0, end = 1; start < tops.length; end++) {
      if (end < tops.length && tops[end] === tops[start] && bottoms[end] === bottoms[start]) continue;
      if (tops[start] < bottoms[start]) fill(left + start, tops[start], end - start, bottoms[start] - tops[start]);
      start = end;
    }
  });
}

/** Each column rises from `baseY` by its height. They are filled as flat slabs, each as wide as it can be. */
export function fillSkyline(context: CanvasRenderingContext2D, left: number, baseY: number, heights: Int16Array): void {
  const [starts, levels] = [new Int32Array(heights.length + 1), new Int16Array(heights.length + 1)];
  fillAll(context, (fill) => {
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
  });
}
