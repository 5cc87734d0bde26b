export const EXIT = { done: 0, failed: 1, badInput: 2, cannotTell: 3 } as const;

/** Text from a user or the far end stays text: it cannot move the cursor, or recolour or retitle the terminal. */
export function plain(text: string): string {
  return text.replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** A result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Progress and remarks, on standard error. */
export function remark(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

export function printError(message: string): void {
  remark(`turnscope: ${message}`);
}
