// Runs a helper in a utility process, and gives it the message channel that it has under child_process.fork.
import { pathToFileURL } from 'node:url';
import { type ChildName, startChildrenWith } from '../../native/child.ts';
import { entryPoint } from '../../native/package-files.ts';
import { BridgedChild, hearMain, tellMain } from './main-link.ts';

const events: NodeJS.EventEmitter = process;

function disconnect(): void {
  Object.assign(process, { connected: false });
  if (!events.emit('disconnect')) process.exit();
}

function send(message: unknown, sent?: (error: null) => void): boolean {
  tellMain({ type: 'message', message });
  if (sent) setImmediate(sent, null);
  return true;
}

Object.assign(process, { connected: true, send, disconnect });
startChildrenWith((name) => new BridgedChild(name));
await import(pathToFileURL(entryPoint(process.argv[2] as ChildName)).href);

// Messages wait in the port until now, when the helper is listening.
hearMain((news) => {
  if (news.type === 'message') events.emit('message', news.message);
  else if (news.type === 'disconnect') disconnect();
});
