import { channelWords } from '../../../calibration/channel-check.ts';
import type { Calibration, Sweep } from '../../../calibration/record.ts';
import type { ClockError } from '../../../engine/capture/instrument-error.ts';

function row(label: string, cells: readonly string[]): string {
  return `  ${label.padEnd(24)}${cells.map((cell) => cell.padStart(12)).join('')}`;
}

function rows(label: string, sweep: Sweep | undefined): string[] {
  const cells = ({ bias_ms, p95_abs_error_ms }: ClockError): string[] => [
    `${bias_ms < 0 ? '' : '+'}${bias_ms.toFixed(3)} ms`,
    `${p95_abs_error_ms.toFixed(3)} ms`,
    `${sweep?.points.length}`,
  ];
  return sweep ? [row(`Ingress${label}`, cells(sweep.ingress)), row(`Playout${label}`, cells(sweep.playout))] : [];
}

export function calibrationView(calibration: Calibration): string {
  const { conditions, against, off_grid, channel, n_discarded, verdict } = calibration;
  const offGridNote = [
    '',
    "Off the grid, a packet came when none was expected, as a real agent's may.",
    'Reports about real agents carry the worse of the two figures.',
  ];
  return [
    `Calibration ${verdict.passed ? 'passed' : 'failed'}. ${verdict.words}`,
    `  Against ${against}`,
    `  ${conditions}`,
    '',
    row('', ['bias', 'p95 error', 'points']),
    ...rows('', calibration),
    ...rows(', off the grid', off_grid),
    row('Discarded', ['', '', `${n_discarded}`]),
    ...(off_grid ? offGridNote : []),
    ...(channel ? ['', channelWords(channel)] : []),
  ].join('\n');
}
