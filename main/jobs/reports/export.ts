// A run as files to hand on, each with its signature beside it.
import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, extname, sep } from 'node:path';
import { HeldInputs } from '../../../engine/capture/held-inputs.ts';
import { isRunFolder } from '../../../engine/capture/run-folder.ts';
import type { Refusal } from '../../../engine/capture/source.ts';
import { InputError, validated } from '../../../engine/errors.ts';
import { provenanceFacts, provenanceNow } from '../../../engine/report/provenance.ts';
import { signingKey } from '../../../engine/report/signing/keys.ts';
import { keyIdText } from '../../../engine/report/signing/minisign.ts';
import { SIGNATURE_EXTENSION, signContent } from '../../../engine/report/signing/signatures.ts';
import { writeWhole } from '../../../native/files.ts';
import type { AnalyzeEvent } from '../analyze-options.ts';
import type { JobControl } from '../job.ts';
import { type Material, OF_TRACES_ALONE, WRITERS } from './export-formats.ts';
import { EXPORT_FORMATS, type ExportFormat, type ExportOptions, exportOptionsSchema } from './options.ts';
import { type Printer, printInBrowser } from './print-pdf.ts';
import { findingsOf, type Sources, withSources } from './sources.ts';

export interface ExportResult {
  readonly files: readonly { readonly file: string; readonly bytes: number; readonly signature?: string }[];
  readonly key_id?: string;
  /** What could not be read, and so is in no file. */
  readonly refusals: readonly Refusal[];
}

function formatOf(file: string, audio: boolean): ExportFormat {
  const known = Object.keys(EXPORT_FORMATS) as ExportFormat[];
  const format = known.find((each) => `.${each}` === extname(file).toLowerCase());
  if (!format) throw new InputError(`The name ${file} picks no format. End it in one of .${known.join(' .')}.`);
  if (!audio && (format === 'wav' || format === 'zip'))
    throw new InputError(`A .${format} file holds the voices. To leave audio out, export .html, .pdf or .json.`);
  return format;
}

/** An export replaces an earlier one, but never what it is made from. */
function refuseEvidence(file: string, given: readonly string[]): void {
  if (!existsSync(file)) return;
  const path = realpathSync(file);
  const folder = dirname(path);
  const ofRun = ['calls', 'stimuli'].includes(basename(folder))
    ? dirname(folder)
    : basename(path) === 'run.json' && folder;
  const isAmongSources = (source: string): boolean =>
    realpathSync(source) === path ||
    (/\.wav$/i.test(path) && !isRunFolder(source) && path.startsWith(realpathSync(source) + sep));
  if ((ofRun && isRunFolder(ofRun)) || given.some(isAmongSources))
    throw new InputError(`${file} is evidence, which is never overwritten. Give --out another name.`);
}

/** The desktop app has a `print` of its own. */
export async function exportReport(
  input: ExportOptions,
  control: JobControl<AnalyzeEvent>,
  print: Printer = printInBrowser,
): Promise<ExportResult> {
  const { source, files, sign, audio, call, statement } = validated(exportOptionsSchema, input, 'export');
  const formats = files.map((file) => formatOf(file, audio));
  if (call && !formats.includes('wav'))
    throw new InputError('--call chooses the call of a .wav file, and none is asked for.');
  for (const file of files) refuseEvidence(file, [...source.paths, ...source.joins]);

  async function write(sources: Sources, held: HeldInputs): Promise<ExportResult> {
    const isHeard = formats.includes('html') || formats.includes('wav');
    const { refusals, ...findings } = await findingsOf(sources, isHeard ? { ...control, held } : control);
    const needsCalls = formats.find((format) => !OF_TRACES_ALONE.includes(format));
    if (findings.reports.length === 0 && needsCalls)
      throw new InputError(
        `A .${needsCalls} file needs measured calls. A trace alone goes to .${OF_TRACES_ALONE.join(' .')}.`,
      );
    const key = sign ? signingKey() : undefined;
    const key_id = key && keyIdText(key.id);
    const provenance = provenanceNow(statement);
    const stated = provenanceFacts(provenance);
    if (key_id) stated.push(['Signing key', key_id]);
    const raw = sources.reportFiles.length === 0 ? sources.raw : undefined;
    const material: Material = { findings, raw, held, provenance, stated, audio, call, print, control };

    const written: ExportResult['files'][number][] = [];
    for (const [at, file] of files.entries()) {
      const made = await WRITERS[formats[at]](material);
      const content = typeof made === 'string' ? Buffer.from(made) : made;
      const signature = file + SIGNATURE_EXTENSION;
      control.signal.throwIfAborted();
      mkdirSync(dirname(file), { recursive: true });
      writeWhole(file, content);
      if (key) writeWhole(signature, signContent(content, basename(file), key, provenance));
      // The signature of an earlier export would make this one look altered.
      else rmSync(signature, { force: true });
      written.push({ file, bytes: content.length, signature: key && signature });
    }
    return { files: written, key_id, refusals };
  }

  return withSources(source, (sources) => {
    const held = new HeldInputs(sources.raw.choices);
    return write(sources, held).finally(() => held.close());
  });
}
