// Lays blocks out for a terminal of 80 columns.
import { styleText } from 'node:util';
import type { Block, Fact, Tone } from '../../../engine/report/document.ts';
import { plain } from '../output.ts';

const WIDTH = 80;
const INDENT = '  ';
const GAP = '  ';
const LEAST_LABEL = 12;
const STYLES = { good: 'green', bad: 'red', caution: 'yellow', quiet: 'dim', strong: 'bold' } as const;

/** Colour only where a person is looking, and has not turned it off. */
function toned(text: string, tone: Tone | undefined, stream: NodeJS.WriteStream = process.stdout): string {
  return tone && stream.isTTY && stream.hasColors() ? styleText(STYLES[tone], text) : text;
}

/** A word longer than a line, such as a path, stays whole. A figure stays with its mark and its unit. */
function wrapped(text: string, width: number): string[] {
  return plain(text)
    .split('\n')
    .flatMap((paragraph) => {
      const lines: string[] = [];
      for (const word of paragraph.split(/(?<![≤≥±]) (?!ms\b)/)) {
        const last = lines.at(-1);
        if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
        else lines.push(word);
      }
      return lines;
    });
}

function tableLines({ head, rows, firstFigure = 1 }: Extract<Block, { type: 'table' }>): string[] {
  const cells = [head, ...rows].map((row) => row.map((cell) => plain(cell).replaceAll('\n', ' ')));
  const widths = head.map((_, at) =>
    cells.reduce((most, row) => Math.max(most, row[at].length), at < firstFigure ? 0 : 8),
  );
  const others = widths.slice(1).reduce((sum, width) => sum + GAP.length + width, INDENT.length);
  // The first column takes up the slack, so that tables above one another end flush.
  widths[0] = Math.max(LEAST_LABEL, firstFigure === 1 ? WIDTH - 2 - others : Math.min(widths[0], WIDTH - others));
  const fitted = (cell: string, at: number): string => {
    if (at >= firstFigure) return cell.padStart(widths[at]);
    return cell.length > widths[at] ? `${cell.slice(0, widths[at] - 1)}…` : cell.padEnd(widths[at]);
  };
  return cells.map((row, at) => toned(row.map(fitted).join(GAP).trimEnd(), at === 0 ? 'quiet' : undefined));
}

function factLines(facts: readonly Fact[]): string[] {
  const width = facts.reduce((most, [label]) => Math.max(most, label.length), LEAST_LABEL);
  return facts.flatMap(([label, value, tone]) =>
    wrapped(value, WIDTH - INDENT.length - width - GAP.length).map(
      (line, at) => (at === 0 ? toned(plain(label).padEnd(width), tone) : ' '.repeat(width)) + GAP + line,
    ),
  );
}

function linesOf(block: Block): string[] {
  if (block.type === 'table') return tableLines(block).map((line) => INDENT + line);
  if (block.type === 'facts') return factLines(block.facts).map((line) => INDENT + line);
  if (block.type === 'text')
    return wrapped(block.text, WIDTH - INDENT.length).map((line) => INDENT + toned(line, block.tone));
  return wrapped(block.text, WIDTH).map((line) => toned(line, 'strong'));
}

export function terminalText(blocks: readonly Block[]): string {
  const underHeading = (at: number): boolean => at === 0 || ['title', 'heading'].includes(blocks[at - 1].type);
  return blocks.flatMap((block, at) => (underHeading(at) ? linesOf(block) : ['', ...linesOf(block)])).join('\n');
}
