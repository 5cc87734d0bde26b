// One conversation through a phone, at two points at once. The caller speaks and listens at the phone's audio, as in
// any run. The reference responder answers at its RTP, where the packets are captured.
import { join } from 'node:path';
import { answerOn } from '../../calibration/bench/far-end.ts';
import type { PhoneCall } from '../../calibration/bench/phone-call.ts';
import { explain } from '../../engine/errors.ts';
import type { Line } from '../../engine/lines/line.ts';
import { withScratchFolder } from '../../native/scratch.ts';
import { newRunFolder } from '../library/runs.ts';
import { analyze } from './analyze.ts';
import type { BenchEvent, BenchResult, CheckedBenchOptions, PointRun } from './bench-options.ts';
import type { JobControl } from './job.ts';
import { measure } from './measure.ts';
import { REFERENCE_DELAYS_MS } from './routes/over-rtp.ts';

const SUBJECT = 'the reference responder, behind a phone';

/** The capture was made at the responder's socket, so the phone and the network to it lie outside. */
async function importCapture(file: string, caller: string | undefined, out: string): Promise<PointRun | undefined> {
  const choices = { caller, captured_at: 'agent', name: SUBJECT } as const;
  // The user's stop ended the conversation. The turns so far are still wanted.
  const { reports, folder } = await analyze(
    { paths: [file], choices, out },
    { signal: new AbortController().signal, progress() {} },
  );
  return folder && reports.length > 0 ? { folder, report: reports[0] } : undefined;
}

export async function converse(
  call: PhoneCall,
  line: Line,
  { name, device, turns, out }: CheckedBenchOptions,
  { signal, progress }: JobControl<BenchEvent>,
): Promise<Omit<BenchResult, 'record'>> {
  const folderFor = (point: string): string => (out ? join(out, point) : newRunFolder());
  const answerer = await answerOn(call, line, REFERENCE_DELAYS_MS);
  const hold = async (capture: string): Promise<Omit<BenchResult, 'record'>> => {
    call.captureTo(capture);
    const manners = { greetingWaitMs: 0, patienceMs: 0 };
    const { folder, reports, fault } = await measure(
      { target: `device:${name}`, name: SUBJECT, device, turns, ...manners, out: folderFor('audio') },
      {
        signal: AbortSignal.any([signal, call.ended]),
        progress: (event) => event.type !== 'remark' && progress({ type: 'conversation', event }),
      },
    ).finally(() => call.captureTo(undefined));
    const endedEarly: string | undefined = call.ended.reason;
    await line.hangUp();
    const audio = reports.length > 0 ? { folder, report: reports[0] } : undefined;
    return { audio, rtp: await importCapture(capture, call.source, folderFor('rtp')), fault: fault ?? endedEarly };
  };
  try {
    return await withScratchFolder((scratch) => hold(join(scratch, 'phone.pcapng')));
  } catch (error) {
    // The phone's delays are in hand, and are not lost with the conversation.
    const fault = explain(error);
    if (fault === undefined) throw error;
    return { fault };
  } finally {
    answerer.stop();
  }
}
