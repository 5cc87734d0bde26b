// One file for each calibration, so that two instances never write the same one.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { INSTRUMENT } from '../engine/instrument.ts';
import { thisHost } from '../engine/this-host.ts';
import { writeWhole } from '../native/files.ts';
import { homeFolder } from '../native/home.ts';
import { type Calibration, type Conditions, calibrationSchema } from './record.ts';

/** A system update can change a host's timing. */
const HOLDS_FOR_MS = 30 * 86_400_000;

interface Measured {
  readonly host_id: string;
  readonly measured_unix_ms: number;
}

export function storeIn(folder: string, measured: Measured): void {
  const name = `${measured.measured_unix_ms}-${randomUUID().slice(0, 8)}.json`;
  writeWhole(join(homeFolder(folder), name), `${JSON.stringify(measured)}\n`);
}

/** What this host measured, newest first. A damaged file is left out, and so gets measured again. */
export function storedIn<Stored extends Measured>(folderName: string, schema: z.ZodType<Stored>): Stored[] {
  const folder = homeFolder(folderName);
  const { id } = thisHost();
  const read = (name: string): Stored[] => {
    try {
      return [schema.parse(JSON.parse(readFileSync(join(folder, name), 'utf8')))];
    } catch {
      return [];
    }
  };
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap(read)
    .filter((stored) => stored.host_id === id)
    .sort((one, other) => other.measured_unix_ms - one.measured_unix_ms);
}

export function isFresh({ measured_unix_ms }: Pick<Measured, 'measured_unix_ms'>): boolean {
  return Math.abs(Date.now() - measured_unix_ms) < HOLDS_FOR_MS;
}

export function storeCalibration(calibration: Calibration): void {
  storeIn('calibrations', calibration);
}

export function storedCalibrations(): Calibration[] {
  return storedIn('calibrations', calibrationSchema);
}

/** The latest calibration for these conditions, unless it failed: an earlier pass does not outweigh that. */
export function fittingCalibration({ concurrency, ...exact }: Conditions): Calibration | undefined {
  const latest = storedCalibrations().find(
    ({ holds_for, instrument_version, measured_unix_ms }) =>
      Object.entries(exact).every(([name, value]) => holds_for[name as keyof Conditions] === value) &&
      holds_for.concurrency >= concurrency &&
      instrument_version === INSTRUMENT.version &&
      isFresh({ measured_unix_ms }),
  );
  return latest?.verdict.passed ? latest : undefined;
}
