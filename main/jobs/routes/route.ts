import type { LinePoint, Manifest } from '../../../engine/capture/manifest.ts';
import type { Manners } from '../../../engine/conversation/turns.ts';
import type { Dialer, Line } from '../../../engine/lines/line.ts';
import type { RunEvent } from '../call-events.ts';
import type { JobControl } from '../job.ts';
import type { CallOptions } from '../measure-options.ts';

/** How one kind of target is reached, and what is known of its reference point. Making one places no call. */
export interface Route<Connected extends Line = Line> {
  /** The target without any secret in it. */
  readonly target: string;
  /** Every host that the calls go to, so that the user can be asked about those outside this machine. */
  readonly hosts: readonly string[];
  readonly line: Manifest['line'];
  readonly point: LinePoint;
  /** Where the target is known to need less waiting than an agent does. */
  readonly manners?: Partial<Manners>;
  /** Tries the line before any call. It gives the point as it is for calls of this length, in place of `point`. */
  check?(control: JobControl<RunEvent>, longestCallS: number): Promise<LinePoint>;
  /** The stored ones that fit, after measuring any that are missing. */
  calibrations(control: JobControl<RunEvent>): Promise<Manifest['calibrations']>;
  open(control: JobControl<RunEvent>): Promise<Dialer<Connected>>;
}

export type RouteMaker = (options: CallOptions) => Promise<Route>;
