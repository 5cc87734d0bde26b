import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useSize } from './use-size.ts';

export interface Column<Row> {
  readonly title: string;
  readonly hint?: string;
  /** Shown in place of the title. */
  readonly head?: ComponentChildren;
  /** In pixels. Columns without one share the rest. */
  readonly width?: number;
  readonly numeric?: boolean;
  readonly cell: (row: Row) => ComponentChildren;
  /** Makes the column sortable. Rows without a value come last, in either direction. */
  readonly sortBy?: (row: Row) => number | string | undefined;
}

interface DataTableProps<Row> {
  readonly label: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly current?: Row;
  /** The arrow keys moved to a row. */
  readonly onSelect?: (row: Row) => void;
  /** A click, or Enter. */
  readonly onOpen: (row: Row) => void;
  /** One click then only selects. */
  readonly doubleClickOpens?: boolean;
}

const ROW_PX = 28;
const SPARE_ROWS = 8;

function sorted<Row>(rows: readonly Row[], sortBy: Column<Row>['sortBy'], direction: number): readonly Row[] {
  if (!sortBy) return rows;
  return rows.toSorted((left, right) => {
    const [a, b] = [sortBy(left), sortBy(right)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return direction * (Number(a > b) - Number(a < b));
  });
}

/** A sortable table that renders only the rows in view. Its parent gives it a height. */
export function DataTable<Row>(props: DataTableProps<Row>): JSX.Element {
  const { label, columns, rows, current, onSelect, onOpen, doubleClickOpens } = props;
  const id = useId();
  const frame = useRef<HTMLDivElement>(null);
  const { height } = useSize(frame);
  const [topRow, setTopRow] = useState(0);
  const [sort, setSort] = useState({ title: '', direction: 1 });
  const [moved, setMoved] = useState<{ from?: Row; to: Row }>();
  const sortBy = columns.find(({ title }) => title === sort.title)?.sortBy;
  const order = useMemo(() => sorted(rows, sortBy, sort.direction), [rows, sortBy, sort]);
  const selected = moved && moved.from === current && !onSelect ? moved.to : current;
  const at = useMemo(() => order.indexOf(selected as Row), [order, selected]);
  const page = Math.max(1, Math.floor(height / ROW_PX) - 1);

  useLayoutEffect(() => {
    if (!frame.current || at < 0 || height === 0) return;
    frame.current.scrollTop = Math.min(at * ROW_PX, Math.max(frame.current.scrollTop, (at + 2) * ROW_PX - height));
  }, [selected, height > 0]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || order.length === 0) return;
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    if (event.key === 'Enter' && at >= 0) onOpen(order[at]);
    if (!(event.key in steps)) return;
    event.preventDefault();
    const to = order[Math.max(0, Math.min(order.length - 1, at + steps[event.key as keyof typeof steps]))];
    setMoved({ from: current, to });
    onSelect?.(to);
  }

  const first = Math.max(0, Math.min(topRow, order.length - page) - SPARE_ROWS);
  const shown = order.slice(first, first + page + 2 * SPARE_ROWS);
  const toggle = (title: string): void => setSort({ title, direction: title === sort.title ? -sort.direction : 1 });
  return (
    <div
      class="data-table"
      ref={frame}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / ROW_PX))}
    >
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA in HTML allows a table to be a grid
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-rowcount={order.length + 1}
        aria-activedescendant={at < 0 ? undefined : `${id}-${at}`}
        onKeyDown={onKeyDown}
      >
        <thead>
          <tr>
            {columns.map(({ title, head, hint, width, numeric, sortBy }) => (
              <th
                key={title}
                title={hint}
                class={numeric ? 'number' : ''}
                style={{ width: width && `${width}px` }}
                aria-sort={title === sort.title ? (sort.direction > 0 ? 'ascending' : 'descending') : undefined}
              >
                {sortBy ? (
                  <button type="button" onClick={() => toggle(title)}>
                    {title}
                    {title === sort.title && <span aria-hidden="true">{sort.direction > 0 ? ' ↑' : ' ↓'}</span>}
                  </button>
                ) : (
                  (head ?? title)
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: `${first * ROW_PX}px` }} />
          {shown.map((row, offset) => (
            <tr
              key={first + offset}
              id={`${id}-${first + offset}`}
              aria-rowindex={first + offset + 2}
              aria-selected={first + offset === at}
              onClick={({ detail }) => (doubleClickOpens && detail < 2 ? onSelect : onOpen)?.(row)}
            >
              {columns.map(({ title, numeric, cell }) => (
                <td key={title} class={numeric ? 'number' : ''}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
          <tr style={{ height: `${(order.length - first - shown.length) * ROW_PX}px` }} />
        </tbody>
      </table>
    </div>
  );
}
