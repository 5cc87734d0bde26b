// How an audio interface is wired and driven, as fields.
import type { ListedDevice } from '../../../main/jobs/device-options.ts';
import { type FieldSpec, number, text } from '../../form/model.ts';

export const CHANNELS: readonly FieldSpec[] = [
  number('device.channel', '--channel', 'Channel', '1'),
  number('device.referenceChannel', '--reference-channel', 'Reference channel', 'none'),
];
const INPUT: FieldSpec = { ...text('device.input', '--input', 'Listen on', 'the same device'), wide: true };
export const DRIVER: readonly FieldSpec[] = [
  number('device.sampleRateHz', '--sample-rate', 'Sample rate (Hz)', "the device's own"),
  number('device.bufferFrames', '--buffer', 'Buffer (frames)', '1024'),
  number('device.levelDb', '--level', 'Output level (dB)', '-10'),
];
export const AIR: readonly FieldSpec[] = [
  {
    path: 'device.air',
    flag: '',
    label: 'Sound goes through',
    kind: 'choice',
    placeholder: 'automatic',
    choices: [
      { value: false, title: 'cables', flag: '--no-air' },
      { value: true, title: 'air', flag: '--air' },
    ],
  },
  number('device.distanceM', '--distance', 'Distance (m)'),
];

/** For a target that names its device. */
export const DEVICE: readonly FieldSpec[] = [...CHANNELS, INPUT, ...AIR, ...DRIVER];

/** The device that plays, under a command's own flag, and the one that listens. */
export function deviceChoices(devices: readonly ListedDevice[], flag: string): [FieldSpec, FieldSpec] {
  const having = (side: 'input_channels' | 'output_channels'): FieldSpec['choices'] =>
    devices
      .filter((device) => device[side] > 0)
      .map(({ name, full_name }) => {
        const value = devices.filter((other) => other.name === name).length > 1 ? full_name : name;
        return { value, title: value };
      });
  return [
    {
      ...text('name', flag, 'Interface', 'choose one'),
      kind: 'choice',
      choices: having('output_channels'),
      wide: true,
    },
    { ...INPUT, kind: 'choice', choices: having('input_channels') },
  ];
}
