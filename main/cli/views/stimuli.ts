import { durationMs } from '../../../engine/time.ts';
import type { ListedStimulus } from '../../jobs/stimuli-options.ts';
import { table } from './table.ts';

function rowOf(stimulus: ListedStimulus): string[] {
  const ms = (sample: number): string => durationMs(sample, stimulus.sample_rate_hz).toFixed(2);
  const { command_start_sample: command, kind, moved, text } = stimulus;
  const notes = [
    text && `“${text}”`,
    kind !== 'question' && kind,
    command !== undefined && `command from ${ms(command)} ms`,
    moved && 'annotation moved',
  ];
  return [
    stimulus.id,
    stimulus.voice ?? stimulus.origin,
    ms(stimulus.speech_start_sample),
    ms(stimulus.speech_end_sample),
    stimulus.sha256.slice(0, 8),
    notes.filter(Boolean).join(', '),
  ];
}

export function stimuliView(stimuli: readonly ListedStimulus[]): string {
  return table([['Name', 'Source', 'Starts (ms)', 'Ends (ms)', 'SHA-256', ''], ...stimuli.map(rowOf)], [2, 3]);
}
