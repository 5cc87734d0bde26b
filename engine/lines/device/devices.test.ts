import { expect, onTestFinished, test } from 'vitest';
import { chooseDevice } from './devices.ts';

const device = (name, host_api, input_channels = 2) => ({ name, host_api, input_channels, output_channels: 2 });
const DEVICES = [
  device('USB Audio', 'MME'),
  device('USB Audio', 'WASAPI'),
  device('Speakers', 'MME', 0),
  device('Speakers with a microphone', 'MME'),
];

test.each([
  ['USB Audio [WASAPI]', 1],
  ['wasapi', 1],
  ['Speakers', 2],
  ['MICRO', 3],
])('"%s" names one output', (name, index) => {
  expect(chooseDevice(DEVICES, name, 'output')).toBe(DEVICES[index]);
});

test.each([
  ['USB Audio', 'output', 'fits several outputs: USB Audio [MME], USB Audio [WASAPI]'],
  ['default', 'output', 'No audio output is named "default"'],
  ['', 'output', 'No audio output is named ""'],
  ['Speakers', 'input', 'Name the device that listens with --input'],
])('"%s" is refused as an %s', (name, side, words) => {
  expect(() => chooseDevice(DEVICES, name, side)).toThrow(words);
});

test('on macOS, the microphone permission is suspected where no input shows, and not for a mistyped name', () => {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
  expect(() => chooseDevice([DEVICES[2]], 'Speakers', 'input')).toThrow('Privacy & Security, Microphone');
  expect(() => chooseDevice(DEVICES, 'Spekers', 'output')).toThrow(/Check the name\.$/);
});
