import { InputError } from '../errors.ts';
import { runContext } from '../report/context.ts';
import type { Choices } from './choices.ts';
import { callFilesIn, hashedFiles } from './run-folder.ts';
import { loadRunCall, openRun, type Run } from './run-reader.ts';
import type { LoadedCall, Source } from './source.ts';

async function loadCall(run: Run, call: number): Promise<LoadedCall> {
  const loaded = await loadRunCall(run, call);
  if (run.manifest.kind !== 'cases') return loaded;
  const { judgeCase } = await import('../cases/judge-call.ts');
  return { ...loaded, verdict: await judgeCase(run, loaded.tracks) };
}

/** A live run knows its caller and its reference point. The user can still name its agent, or declare an offset. */
export function runSource(folder: string, { name, declaration, ...others }: Choices): Source {
  if (others.caller || others.swap || others.reference_point || others.captured_at) {
    throw new InputError(
      `${folder} is a live run, whose caller and reference point are known. Those options are for captures and recordings.`,
    );
  }
  const run = openRun(folder);
  const context = runContext(run.manifest);
  return {
    context: {
      ...context,
      subject: { ...context.subject, ...(name && { sut_identifier: name }) },
      point: { ...context.point, ...(declaration && { declaration }) },
    },
    playoutMs: run.manifest.settings.playout_target_ms,
    calls: [...callFilesIn(folder)].map(([call, names]) => ({
      call,
      load: () => loadCall(run, call),
      captures: () => hashedFiles(folder, names),
    })),
  };
}
