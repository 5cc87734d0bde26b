export interface Wanted {
  readonly centre: number;
  readonly size: number;
  /** Lighter labels give way to heavier ones. */
  readonly weight?: number;
}

/**
 * Where labels start, so that none overlaps and each is as near its place as the others allow. They must be in order
 * of their centres, and fit between `low` and `high` together.
 */
export function spread(labels: readonly Wanted[], low: number, high: number): number[] {
  // Labels that touch move as one cluster, which starts at the weighted mean of where its members would have it.
  const clusters: { count: number; weight: number; size: number; startsSum: number }[] = [];
  const startOf = ({ weight, size, startsSum }: (typeof clusters)[number]): number =>
    Math.max(low, Math.min(startsSum / weight, high - size));
  for (const { centre, size, weight = 1 } of labels) {
    let cluster = { count: 1, weight, size, startsSum: weight * (centre - size / 2) };
    for (let last = clusters.at(-1); last && startOf(last) + last.size > startOf(cluster); last = clusters.at(-1)) {
      clusters.pop();
      const startsSum = last.startsSum + cluster.startsSum - cluster.weight * last.size;
      cluster = {
        count: last.count + cluster.count,
        weight: last.weight + cluster.weight,
        size: last.size + cluster.size,
        startsSum,
      };
    }
    clusters.push(cluster);
  }
  const starts: number[] = [];
  for (const cluster of clusters) {
    for (let member = 0, at = startOf(cluster); member < cluster.count; member++) {
      starts.push(at);
      at += labels[starts.length - 1].size;
    }
  }
  return starts;
}
