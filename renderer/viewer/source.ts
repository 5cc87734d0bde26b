import type { AnalysisSettings } from '../../engine/analysis/settings.ts';
import type { CallTracks } from '../../engine/capture/track.ts';
import type { Findings } from '../../engine/report/page/page-data.ts';
import type { Report } from '../../engine/report/schema.ts';
import type { Fact } from '../components/panel.tsx';

/** Where a `RunView` gets a run from: the window's helper process, or the HTML report's own data. */
export interface RunSource extends Findings {
  readonly title: string;
  /** A call's tracks, by its number in the report of that index. Without it there is no inspector. */
  readonly loadCall?: (call: number, report: number) => Promise<CallTracks>;
  /** The index of the report on screen, where it is not the first. */
  readonly shownReport?: number;
  /** The reports, in the same order, under other settings. Only one request is open at a time. */
  readonly rejudge?: (settings: AnalysisSettings) => Promise<readonly Report[]>;
  /** How the tracks' audio falls short of what was captured, if it does. */
  readonly audioNote?: string;
  /** Who made the report, when, and with what. */
  readonly provenance?: readonly Fact[];
}
