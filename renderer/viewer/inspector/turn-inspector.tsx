import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { type VariantName, variantNamed } from '../../../engine/analysis/settings.ts';
import { isReported, type Measurement, type Report } from '../../../engine/report/schema.ts';
import { figure, milliseconds } from '../../../engine/report/words.ts';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Icon } from '../../components/icon.tsx';
import type { RunSource } from '../source.ts';
import { remarksOn, turnName } from '../text.ts';
import type { WhatIf } from '../use-what-if.ts';
import { withVariant } from '../what-if-bar.tsx';
import { type Exhibit, type Place, stepsThrough, withInstant } from './exhibit.ts';
import { Inspector } from './inspector.tsx';
import { TurnDetails } from './turn-details.tsx';
import { turnMarks } from './turn-marks.ts';

interface TurnInspectorProps {
  readonly source: RunSource;
  readonly report: Report;
  readonly place: Place;
  readonly whatIf: WhatIf;
  readonly onOpen: (place: Place) => void;
}

const flagged = (turn: Measurement): boolean => remarksOn(turn).length > 0;

const COLUMNS: Column<Measurement>[] = [
  { title: 'Call', width: 44, numeric: true, cell: ({ call }) => call },
  { title: 'Turn', width: 46, numeric: true, cell: ({ turn }) => turn },
  {
    title: 'Ingress, ms',
    numeric: true,
    cell: (turn) =>
      isReported(turn) ? figure(turn.figure.ingress_ms, turn.bound) : <span class="bad">discarded</span>,
  },
  {
    title: 'Flags',
    width: 60,
    cell: (turn) =>
      flagged(turn) && (
        <span
          class="row muted"
          title={remarksOn(turn)
            .map(({ label }) => label)
            .join(', ')}
        >
          <Icon name="flag" />
          {remarksOn(turn).length}
        </span>
      ),
  },
];

/** Of the place's own turn, else the one under way at its instant, else its call's first. */
function indexOf(turns: readonly Measurement[], { call, turn, atNs = -Infinity }: Place): number {
  const underWay = turns.findLastIndex((each) => each.call === call && (each.t0_ns ?? Infinity) <= atNs);
  return underWay >= 0 ? underWay : turns.findIndex((each) => each.call === call && each.turn === (turn ?? each.turn));
}

function exhibitOf(
  report: Report,
  { call, atNs }: Place,
  turn: Measurement | undefined,
  onOpen: (place: Place) => void,
): Exhibit {
  const reported = report.measurements.filter((each) => each.call === call).filter(isReported);
  const failure = report.calls.find((each) => each.call === call)?.failure;
  return {
    id: [call, turn?.turn, atNs].join(),
    call,
    title: turn ? turnName(turn) : `Call ${call}`,
    depthMs: report.measurement.playout_target_ms,
    marks: (tracks) => withInstant(turn ? turnMarks(turn, report, tracks) : { markers: [], brackets: [] }, atNs),
    waits: reported.map((each) => ({
      fromNs: each.t0_ns,
      toNs: each.t1_ns,
      text: milliseconds(each.figure.ingress_ms, each.bound),
      open: each === turn ? undefined : () => onOpen(each),
    })),
    details: (zoomTo) =>
      turn ? <TurnDetails turn={turn} report={report} zoomTo={zoomTo} /> : <p>{failure ?? 'There is no turn here.'}</p>,
  };
}

export function TurnInspector({ source, report, place, whatIf, onOpen }: TurnInspectorProps): JSX.Element {
  const turns = report.measurements;
  const at = indexOf(turns, place);
  const turn: Measurement | undefined = turns[at];
  const exhibit = useMemo(() => exhibitOf(report, place, turn, onOpen), [report, place, turn]);

  /** A threshold is the higher of two rules, so the margin gives way where it would hold the line above the pointer. */
  function moveThreshold(name: VariantName, levelDbov: number): void {
    const headroomDb = Math.max(0, Math.floor(2 * (levelDbov - (turn?.noise_floor_dbov ?? -Infinity))) / 2);
    const margin_db = Math.min(variantNamed(whatIf.stored, name).margin_db, headroomDb);
    whatIf.ask(withVariant(whatIf.settings, name, { absolute_dbov: levelDbov, margin_db }));
  }

  return (
    <Inspector
      source={source}
      exhibit={exhibit}
      noun="turn"
      steps={stepsThrough(turns, at, flagged, onOpen)}
      onThreshold={source.rejudge && moveThreshold}
    >
      <DataTable label="Turns" columns={COLUMNS} rows={turns} current={turn} onSelect={onOpen} onOpen={onOpen} />
    </Inspector>
  );
}
