import { plain, remark } from './output.ts';

const CLEAR_LINE = '\r\x1b[2K';

/** One line of progress that rewrites itself under the remarks. Where standard error is no terminal, it is left out. */
export class StatusLine {
  #text = '';

  show(text: string): void {
    this.#text = text;
    if (process.stderr.isTTY)
      process.stderr.write(CLEAR_LINE + plain(text).slice(0, (process.stderr.columns || 80) - 1));
  }

  remark(text: string): void {
    const status = this.#text;
    this.show('');
    remark(text);
    this.show(status);
  }
}
