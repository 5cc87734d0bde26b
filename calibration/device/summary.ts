// What the calibration of an interface says, for the terminal and the window alike.
import { type Block, facts, text, title } from '../../engine/report/document.ts';
import { counted, figure, signed } from '../../engine/report/words.ts';
import { durationMs } from '../../engine/time.ts';
import type { InterfaceCalibration } from './record.ts';

export function interfaceSummary(found: InterfaceCalibration): Block[] {
  const { output, input, sample_rate_hz, buffer_frames, channel, reference_channel, distance_m } = found;
  const count = (samples: number): string => `${figure(samples, 'estimate', 3)} samples`;
  const delay = (samples: number | undefined): string | undefined =>
    samples === undefined
      ? undefined
      : `${figure(durationMs(samples, sample_rate_hz), 'estimate', 3)} ms, ${count(samples)}`;
  const path = distance_m === undefined ? 'by cable' : `through ${distance_m} m of air`;
  const openings = counted(found.openings_samples.length, 'opening');
  return [
    title(`${output === input ? output : `${output} to ${input}`}, channel ${channel}, ${path}`),
    ...facts([
      ['Round trip', delay(found.round_trip_samples), 'strong'],
      [`Less channel ${reference_channel}`, delay(found.loop_delay_samples), 'strong'],
      [
        'Spread',
        `${count(found.repeat_spread_samples)} over repeats, ${count(found.reopen_spread_samples)} over ${openings}`,
      ],
      ['Clock drift', `${signed(found.drift_ppm, 2)} ± ${found.drift_error_ppm.toFixed(2)} ppm`],
      [
        'Level',
        `${figure(found.level_dbov)} dBov, a gain of ${signed(found.gain_db)} dB, ${found.clipping ? '' : 'not '}clipping`,
      ],
      ['Noise floor', `${figure(found.noise_floor_dbov)} dBov`],
      ['Polarity', found.polarity],
      ['Holds for', `${sample_rate_hz} Hz and a buffer of ${buffer_frames}, on ${found.host_api}`],
    ]),
    ...found.warnings.map((warning) => text(warning, 'caution')),
  ];
}
