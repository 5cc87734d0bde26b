import type { Command } from 'commander';
import { analyzeCommand } from './commands/analyze.ts';
import { appCommand } from './commands/app.ts';
import { calibrateCommand } from './commands/calibrate.ts';
import { demoCommand } from './commands/demo.ts';
import { measureCommand } from './commands/measure.ts';
import { pruneCommand } from './commands/prune.ts';
import { respondCommand } from './commands/respond.ts';
import { stimuliCommand } from './commands/stimuli.ts';

/** In the order of the help. Each loads its job only when it runs, so that the help stays quick. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  demoCommand,
  measureCommand,
  calibrateCommand,
  respondCommand,
  analyzeCommand,
  appCommand,
  stimuliCommand,
  pruneCommand,
];
