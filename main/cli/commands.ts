import type { Command } from 'commander';
import { stimuliCommand } from './commands/stimuli.ts';

/** In the order of the help. Each loads its job only when it runs, so that the help stays quick. */
export const COMMANDS: readonly ((program: Command) => void)[] = [stimuliCommand];
