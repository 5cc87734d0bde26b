import type { JSX } from 'preact';
import type { Column } from './data-table.tsx';

/** Every row at once, for a short table or for paper. */
export function PlainTable<Row>({
  columns,
  rows,
}: {
  columns: readonly Column<Row>[];
  rows: readonly Row[];
}): JSX.Element {
  return (
    <table>
      <thead>
        <tr>
          {columns.map(({ title, hint, numeric }, column) => (
            <th key={column} title={hint} class={numeric ? 'number' : ''}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {columns.map(({ numeric, cell }, column) => (
              <td key={column} class={numeric ? 'number' : ''}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
