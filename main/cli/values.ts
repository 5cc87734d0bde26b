// Parsers for option values. Ranges are checked by each job's schema, which the window shares.
import { InvalidArgumentError } from 'commander';

export function number(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !Number.isFinite(value)) throw new InvalidArgumentError('Give a plain number.');
  return value;
}

/** For an option that can be repeated. */
export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

/** For an option that can be repeated, or hold several names between commas. */
export function names(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((name) => name.trim() || [])];
}

/** For a name that reports and SDP write in capitals, such as G722. */
export function anyCase(text: string): string {
  return text.toLowerCase();
}
