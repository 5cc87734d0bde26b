import type { Command } from 'commander';
import { analyzeCommand } from './commands/analyze.ts';
import { appCommand } from './commands/app.ts';
import { bargeInCommand } from './commands/barge-in.ts';
import { benchCommand } from './commands/bench.ts';
import { calibrateCommand } from './commands/calibrate.ts';
import { casesCommand } from './commands/cases.ts';
import { checkCommand } from './commands/check.ts';
import { compareCommand } from './commands/compare.ts';
import { demoCommand } from './commands/demo.ts';
import { devicesCommand } from './commands/devices.ts';
import { exportCommand } from './commands/export.ts';
import { keyCommand } from './commands/key.ts';
import { measureCommand } from './commands/measure.ts';
import { pruneCommand } from './commands/prune.ts';
import { respondCommand } from './commands/respond.ts';
import { signCommand } from './commands/sign.ts';
import { stimuliCommand } from './commands/stimuli.ts';
import { targetsCommand } from './commands/targets.ts';
import { verifyCommand } from './commands/verify.ts';

/** In the order of the help. Each loads its job only when it runs, so that the help stays quick. */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  demoCommand,
  measureCommand,
  bargeInCommand,
  casesCommand,
  benchCommand,
  calibrateCommand,
  respondCommand,
  analyzeCommand,
  exportCommand,
  compareCommand,
  checkCommand,
  verifyCommand,
  signCommand,
  keyCommand,
  appCommand,
  devicesCommand,
  targetsCommand,
  stimuliCommand,
  pruneCommand,
];
