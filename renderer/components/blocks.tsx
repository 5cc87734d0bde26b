import type { JSX } from 'preact';
import type { Block, Tone } from '../../engine/report/document.ts';
import { Facts } from './panel.tsx';
import { PlainTable } from './plain-table.tsx';

const TONES: Record<Tone, string> = { good: 'good', bad: 'bad', caution: 'warn', quiet: 'muted', strong: 'strong' };

function BlockView({ block }: { block: Block }): JSX.Element {
  switch (block.type) {
    case 'title':
      return <h1>{block.text}</h1>;
    case 'heading':
      return <h2>{block.text}</h2>;
    case 'text':
      return <p class={block.tone && TONES[block.tone]}>{block.text}</p>;
    case 'facts':
      return (
        <Facts
          facts={block.facts.map(([name, value, tone]) => [
            name,
            <span key={name} class={tone && TONES[tone]}>
              {value}
            </span>,
          ])}
        />
      );
    case 'table': {
      const columns = block.head.map((title, index) => ({
        title,
        numeric: index >= (block.firstFigure ?? 1),
        cell: (row: readonly string[]) => row[index],
      }));
      return <PlainTable columns={columns} rows={block.rows} />;
    }
  }
}

/** A summary in the very words that the terminal prints. */
export function Blocks({ blocks }: { blocks: readonly Block[] }): JSX.Element {
  return (
    <div class="blocks">
      {blocks.map((block, index) => (
        <BlockView key={index} block={block} />
      ))}
    </div>
  );
}
