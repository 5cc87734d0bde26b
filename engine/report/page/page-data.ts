// What the HTML report's writer hands to its script.
import type { Trace } from '../../traces/schema.ts';
import type { Report } from '../schema.ts';
import type { Fidelity } from './call-packing.ts';

export const PAGE_FORMAT = 'turnscope-page/1';

/** The id of the element that holds the `PageData`, as JSON. */
export const DATA_ELEMENT = 'page-data';

/** The id of the element that holds a `PackedCall`: its header as JSON and then its parts, each deflated, in base64. */
export function callElement(report: number, call: number): string {
  return `call-${report}-${call}`;
}
export const PART_SEPARATOR = ' ';

/** All that a run's views show, but for its calls' tracks. */
export interface Findings {
  readonly reports: readonly Report[];
  readonly traces?: readonly Trace[];
}

export interface PageData extends Findings {
  readonly format: typeof PAGE_FORMAT;
  readonly title: string;
  /** Names and values: the date, the operator, the equipment, the signing key. */
  readonly provenance: readonly (readonly [string, string])[];
  readonly audio: Fidelity['kind'];
  /** Shows the lab report that is otherwise only printed. */
  readonly paper: boolean;
}
