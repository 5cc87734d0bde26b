import { CallError } from '../../engine/errors.ts';
import { startChild } from '../../native/child.ts';
import type { ResponderInput } from './options.ts';
import type { ResponderMessage } from './responder.child.ts';
import type { Answered, StopTruth, Truth } from './truth.ts';

export interface RunningResponder {
  readonly address: string;
  /** It grows as turns are answered. */
  readonly truths: readonly Truth[];
  readonly stops: readonly StopTruth[];
  stop(): Promise<void>;
}

/** Starts the reference responder in a process of its own, so that it shares nothing with the caller but sockets. */
export function startResponder(
  options: ResponderInput,
  tell?: (answered: Answered) => void,
): Promise<RunningResponder> {
  const child = startChild('responder.child');
  const truths: Truth[] = [];
  const stops: StopTruth[] = [];
  let complaints = '';
  child.stderr?.on('data', (text) => {
    complaints = `${complaints}${text}`.slice(-2000);
  });
  const exited = new Promise<void>((resolve) => child.once('exit', () => resolve()));
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
  };
  return new Promise((resolve, reject) => {
    const fail = (why: string): void => reject(new CallError(`The built-in agent did not start: ${why}`));
    child.on('message', (message: ResponderMessage) => {
      if (message.type === 'listening') resolve({ address: message.address, truths, stops, stop });
      else if (message.type === 'stopped') stops.push(message.stop);
      else if (message.type === 'truth') {
        truths.push(message.truth);
        tell?.(message);
      } else {
        fail(message.message);
        child.kill();
      }
    });
    child.once('error', (error) => fail(error.message));
    void exited.then(() => fail(complaints));
    child.send(options);
  });
}
