// Saved targets. Each is a run file in the home folder, under the target's name.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join, parse } from 'node:path';
import { explain, InputError } from '../../engine/errors.ts';
import { loadStimuli } from '../../engine/stimuli/load.ts';
import { homeFolder } from '../../native/home.ts';
import type { MeasureOptions } from '../jobs/measure-options.ts';
import { isRunFile, readRunFile, writeRunFile } from './run-file.ts';

/** One whose file was spoilt has the reason in place of its options. */
export type SavedTarget = { readonly name: string } & (
  | { readonly options: MeasureOptions }
  | { readonly fault: string }
);

const isName = (text: string): boolean => /^(?!reference$)[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/iu.test(text);
/** In lower case, since some disks ignore it. */
const fileOf = (name: string): string => join(homeFolder('targets'), `${name.normalize().toLowerCase()}.toml`);

function savedNames(): string[] {
  return readdirSync(homeFolder('targets'))
    .filter(isRunFile)
    .map((file) => parse(file).name)
    .sort();
}

function existingFile(name: string): string {
  if (isName(name) && existsSync(fileOf(name))) return fileOf(name);
  const names = savedNames();
  const saved = names.length > 0 ? `The saved ones are ${names.join(', ')}.` : 'None is saved yet.';
  throw new InputError(
    `${name} is not a target, nor the name of a saved one. An address starts like sip: or wss:. ${saved}`,
  );
}

export function savedTargets(): SavedTarget[] {
  return savedNames().map((name) => {
    try {
      return { name, options: readRunFile(fileOf(name)) };
    } catch (error) {
      return { name, fault: explain(error) ?? String(error) };
    }
  });
}

export function saveTarget(name: string, options: MeasureOptions, replace = false): void {
  if (!isName(name)) {
    throw new InputError(`${name} cannot be a target's name. Use letters, digits, - and _, and not "reference".`);
  }
  if (!replace && existsSync(fileOf(name))) {
    throw new InputError(`A target named ${name} is saved already. Choose another name, or add --replace.`);
  }
  writeRunFile(fileOf(name), options);
}

export function removeTarget(name: string): void {
  rmSync(existingFile(name));
}

/** What is set in `over` wins, also inside a table such as `sip`. */
function overlaid<Options extends object>(under: object, over: Options): Options {
  const merged: Record<string, unknown> = { ...under };
  for (const [option, value] of Object.entries(over)) {
    const isTable = typeof value === 'object' && !Array.isArray(value);
    if (value !== undefined) merged[option] = isTable ? overlaid(merged[option] ?? {}, value) : value;
  }
  return merged as Options;
}

function over<Options extends MeasureOptions>(file: string, options: Options): Options {
  const saved = readRunFile(file);
  return { ...overlaid(saved, options), target: saved.target };
}

/** Where the target is a run file or a saved one's name, the options that it stands for, under those given. */
export async function withSaved<Options extends MeasureOptions>(given: Options): Promise<Options> {
  const scripted = isRunFile(given.target.trim());
  let options = scripted ? over(given.target.trim(), given) : given;
  const name = options.target.trim();
  if (isName(name)) options = over(existingFile(name), options);
  if (!scripted || options.turns !== undefined || !options.stimuli?.length) return options;
  // A script's lines are each spoken once.
  return { ...options, turns: (await loadStimuli(options.stimuli)).length };
}
