#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { explain } from '../../engine/errors.ts';
import { INSTRUMENT } from '../../engine/instrument.ts';
import { COMMANDS } from './commands.ts';
import { EXIT, printError } from './output.ts';

const program = new Command(INSTRUMENT.name)
  .description('Measures how long a caller waits for a voice agent.')
  .version(INSTRUMENT.version)
  .exitOverride();
for (const define of COMMANDS) define(program);

// A reader such as `head` may leave early, which is no reason to drop a call.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  } else {
    const message = explain(error);
    if (message === undefined) throw error;
    printError(message);
    process.exitCode = (error as Error).name === 'CallError' ? EXIT.failed : EXIT.badInput;
  }
}
