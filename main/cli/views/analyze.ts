import { basename } from 'node:path';
import type { AnalyzeEvent } from '../../jobs/analyze-options.ts';
import { plain, remark } from '../output.ts';

const CLEAR_LINE = '\r\x1b[K';

/** A terminal gets one line that is written over. A log gets a line for each tenth of a job with several files. */
export function analyzeProgress(): { show(event: AnalyzeEvent): void; clear(): void } {
  const { stderr } = process;
  let shown = '';
  return {
    show({ type, path, done, total }) {
      const step = stderr.isTTY ? 1 : 10;
      const line = `${type === 'importing' ? 'Importing' : 'Analysing'} ${step * Math.floor((100 * done) / total / step + 1e-9)}%`;
      if (line === shown) return;
      shown = line;
      if (stderr.isTTY) stderr.write(CLEAR_LINE + plain(`${line}  ${basename(path)}`).slice(0, stderr.columns - 1));
      else if (total >= 10) remark(`${line} of ${total} files`);
    },
    clear() {
      if (stderr.isTTY && shown) stderr.write(CLEAR_LINE);
    },
  };
}
