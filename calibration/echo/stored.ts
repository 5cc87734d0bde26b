import { isFresh, storedIn, storeIn } from '../store.ts';
import { type EchoPath, echoPathSchema } from './record.ts';

const FOLDER = 'echoes';

export function storeEcho(path: EchoPath): void {
  storeIn(FOLDER, path);
}

/** The latest echo that went to the same hosts as a target does, or through the same audio device. */
export function echoBeside({
  target,
  hosts,
}: {
  readonly target: string;
  readonly hosts: readonly string[];
}): EchoPath | undefined {
  const scheme = (address: string): string =>
    address
      .split(':')[0]
      .toLowerCase()
      .replace(/(?<=^sip|^ws)s$/, '');
  const isSame = (path: EchoPath): boolean =>
    hosts.length > 0
      ? path.hosts.join() === hosts.join() && scheme(path.target) === scheme(target)
      : path.target === target;
  return storedIn(FOLDER, echoPathSchema).find((path) => isSame(path) && isFresh(path));
}
