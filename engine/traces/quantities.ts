// Numbers, durations and instants, as frameworks and loggers write them.

/** Larger than any time or duration, and small enough that sums and changes of unit stay finite. */
const LARGEST = 1e19;

const DECIMAL = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

/** Some loggers write every value as text. */
export function numberOf(value: unknown, scale = 1): number | undefined {
  if (typeof value === 'string' && DECIMAL.test(value)) return numberOf(Number(value), scale);
  return typeof value === 'number' && Math.abs(value) < LARGEST ? value * scale : undefined;
}

/** A duration. Frameworks write 0 or -1 for one that they did not measure. */
export function measured(value: unknown, scale = 1): number | undefined {
  const duration = numberOf(value, scale);
  return duration !== undefined && duration > 0 ? duration : undefined;
}

const DATE_TIME = /(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))?(Z|[+-]\d\d:?\d\d)?/;
/** As seconds this is the year 5138, and as milliseconds 1973. */
export const UNIX_MS_FROM = 1e11;

/** Unix milliseconds, from Unix seconds or milliseconds, or from the first date and time in a text. */
export function instantOf(value: unknown): number | undefined {
  const unix = numberOf(value);
  if (unix !== undefined) return numberOf(unix, unix < UNIX_MS_FROM ? 1000 : 1);
  if (typeof value !== 'string') return undefined;
  const [, date, time, fraction = '0', zone = ''] = DATE_TIME.exec(value) ?? [];
  return numberOf(Date.parse(`${date}T${time}${zone}`) + Number(`0.${fraction}`) * 1000);
}
