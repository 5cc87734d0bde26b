import type { Block } from './document.ts';

/** Keeps text from becoming markup, a table's edge, a formula, an emoji, a mention or a link. */
function literal(text: string): string {
  return text
    .replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ')
    .replace(/[&<>]/g, (mark) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt' }[mark]};`)
    .replace(/[\\`*_[\]|~#$@]|:(?=\S)|(?<=www)\./gi, '\\$&')
    .trim()
    .replace(/^(\d*)([-+=.)])(?!\d)/, '$1\\$2')
    .replaceAll('\n', '<br>');
}

const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

function blockText(block: Block): string {
  if (block.type === 'table') {
    const { head, rows, firstFigure = 1 } = block;
    const rule = row(head.map((_, at) => (at < firstFigure ? '---' : '---:')));
    return [row(head.map(literal)), rule, ...rows.map((cells) => row(cells.map(literal)))].join('\n');
  }
  if (block.type === 'facts') {
    return block.facts.map(([label, value]) => `- **${literal(label)}:** ${literal(value)}`).join('\n');
  }
  if (block.type === 'text')
    return block.tone && block.tone !== 'quiet' && block.tone !== 'caution'
      ? `**${literal(block.text)}**`
      : literal(block.text);
  return `${block.type === 'title' ? '#' : '##'} ${literal(block.text)}`;
}

export function markdown(blocks: readonly Block[]): string {
  return `${blocks.map(blockText).join('\n\n')}\n`;
}
