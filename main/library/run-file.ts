// A run file holds the options of a run of calls as TOML, so that the same calls can be made again.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { stringify } from 'smol-toml';
import * as z from 'zod';
import { InputError, validated } from '../../engine/errors.ts';
import { holdsSecret } from '../../engine/lines/sip/account.ts';
import { readText } from '../../engine/read-file.ts';
import { parseToml, tomlTable } from '../../engine/toml.ts';
import { writeWhole } from '../../native/files.ts';
import { type MeasureOptions, measureOptionsSchema } from '../jobs/measure-options.ts';

type Table = Record<string, unknown>;

const VERSION = 1;
const LARGEST_MB = 1;
/** Whether a target may be called is for the user to say, and never for a file. A run's folder is its own. */
const keptSchema = measureOptionsSchema.omit({ authorised: true, out: true, monitor: true });
const OWN_WORDS: Record<string, string> = { stimuli: 'lines', calls: 'repeats' };

const keyOf = (option: string): string => OWN_WORDS[option] ?? option.replace(/[A-Z]/g, (up) => `_${up.toLowerCase()}`);
const isTable = (value: unknown): value is Table => typeof value === 'object' && !Array.isArray(value);

function bare(schema: z.ZodType): z.ZodType {
  return schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional
    ? bare(schema.unwrap() as z.ZodType)
    : schema;
}

/** Reads a table by the file's keys, and gives it by the options' names. What it leaves out gets no default here. */
function tableSchema({ shape }: z.ZodObject): z.ZodType<Table> {
  const members = Object.entries(shape).map(([option, declared]) => {
    const schema = bare(declared);
    return [keyOf(option), (schema instanceof z.ZodObject ? tableSchema(schema) : schema).optional()];
  });
  const optionOf = new Map(Object.keys(shape).map((option) => [keyOf(option), option]));
  return tomlTable(Object.fromEntries(members)).transform((table) =>
    Object.fromEntries(Object.entries(table).map(([key, value]) => [optionOf.get(key), value])),
  );
}

const fileSchema = tableSchema(
  keptSchema.extend({ version: z.literal(VERSION, `must be ${VERSION}. A later one needs a later Turnscope.`) }),
);

function byKeys(options: Table): Table {
  const entries = Object.entries(options).map(([option, value]) => [
    keyOf(option),
    isTable(value) ? byKeys(value) : value,
  ]);
  const isSet = (value: unknown): boolean =>
    value !== undefined && (typeof value !== 'object' || Object.keys(value as object).length > 0);
  return Object.fromEntries(entries.filter(([, value]) => isSet(value)));
}

export function isRunFile(target: string): boolean {
  return /\.toml$/i.test(target) && !/^[a-z]{2,}:/i.test(target);
}

/** Moves each path. A line is a path only if there is such a file under `folder`, and else a stimulus's name. */
function withPaths(options: MeasureOptions, folder: string, move: (absolute: string) => string): MeasureOptions {
  const moved = (path: string | undefined): string | undefined => path && move(resolve(folder, path));
  const { target, commandFolder = '.', stimuli, config, sip } = options;
  return {
    ...options,
    commandFolder: /^command:/i.test(target) ? moved(commandFolder) : undefined,
    config: moved(config),
    stimuli: stimuli?.map((line) =>
      /[./\\]/.test(line) || existsSync(resolve(folder, line)) ? move(resolve(folder, line)) : line,
    ),
    sip: { ...sip, caFile: moved(sip?.caFile), certificateFile: moved(sip?.certificateFile) },
  };
}

/** Just what the file says, with its paths made absolute. Its target may be the name of a saved one. */
export function readRunFile(path: string): MeasureOptions {
  const text = readText(path, LARGEST_MB);
  if (/^[\w.]*password *=/im.test(text)) {
    throw new InputError(
      `${path} holds a password. Take it out, and put it in TURNSCOPE_SIP_PASSWORD or the keychain.`,
    );
  }
  const { version: _checked, ...options } = validated(
    fileSchema,
    parseToml(text, path, 'A run file'),
    path,
  ) as MeasureOptions & Table;
  if (!options.target)
    throw new InputError(`${path} names no target. Add a line such as target = "sip:agent@example.com".`);
  return withPaths(options, dirname(resolve(path)), (absolute) => absolute);
}

/** Files beside or under the run file get relative paths, so that the folder can be moved or checked in. */
export function writeRunFile(path: string, options: MeasureOptions): void {
  validated(measureOptionsSchema, options, path);
  const secret = [options.target, ...(options.sip?.headers ?? [])].findIndex(holdsSecret);
  if (secret >= 0) {
    const remedy = secret === 0 ? 'Move it to a header or a variable' : `Write its value as \${NAME}, and set NAME`;
    throw new InputError(
      `${secret === 0 ? 'The target' : 'A header'} holds a secret, which is never saved. ${remedy} in the environment.`,
    );
  }
  const shortest = (absolute: string): string => {
    const inside = relative(dirname(resolve(path)), absolute);
    return inside.startsWith('..') || isAbsolute(inside) ? absolute : `./${inside.replaceAll('\\', '/')}`;
  };
  const kept = Object.entries(withPaths(options, '.', shortest)).filter(([option]) => option in keptSchema.shape);
  writeWhole(path, `${stringify(byKeys({ version: VERSION, ...Object.fromEntries(kept) })).trim()}\n`);
}
