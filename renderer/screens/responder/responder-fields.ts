// The options of `respond`, as fields.
import { isWebsocketAddress } from '../../../calibration/mock-engine/options.ts';
import { choicesOf, type FieldSpec, number, text } from '../../form/model.ts';
import { DEVICE } from '../bench/device-fields.ts';
import { SIP, TRANSFER_LINE } from '../measure/call-fields.ts';

const check = (path: string, flag: string, label: string): FieldSpec => ({ path, flag, label, kind: 'check' });

export function mainFields(listen: string): FieldSpec[] {
  return [
    {
      ...text('listen', '--listen', 'Listen at', 'sip:127.0.0.1:0'),
      hint: 'sip:HOST:PORT, rtp://…, ws://… or device:NAME',
      wide: true,
    },
    {
      path: 'delaysMs',
      flag: '--delay',
      label: 'Delay (ms)',
      kind: 'numbers',
      placeholder: isWebsocketAddress(listen) ? '1500' : '457',
      hint: 'Several, between commas, take turns.',
      wide: true,
    },
  ];
}

const MANNER: readonly FieldSpec[] = [
  {
    path: 'answer',
    flag: '--answer',
    label: 'Answer',
    kind: 'choice',
    placeholder: 'answer',
    choices: choicesOf(['short-answer', 'long-answer']),
  },
  { path: 'stopDelaysMs', flag: '--stop-delay', label: 'Stop delay (ms)', kind: 'numbers' },
  number('fillerMs', '--filler', 'Filler pause (ms)'),
  number('holdingMs', '--holding', 'Holding pause (ms)'),
  number('rampMs', '--ramp', 'Fade in (ms)', '0'),
  number('noiseDbov', '--noise', 'Noise (dBov)', 'none'),
  number('silentEvery', '--silent-every', 'Silent every nth turn'),
  {
    path: 'stimuli',
    flag: '--stimulus',
    label: 'Further questions to know',
    kind: 'lines',
    placeholder: 'A file or a name on each line',
  },
  check('greeting', '--greeting', 'Greet when the call is answered'),
  check('dtx', '--dtx', 'Send packets only while speaking'),
];

const ENGINE_MANNER = MANNER.filter(({ flag }) => !['--stop-delay', '--noise', '--dtx'].includes(flag));

const ENGINE: readonly FieldSpec[] = [
  number('engine.silenceMs', '--endpointing', 'Endpointing (ms)', 'automatic'),
  number('engine.leadingSilenceMs', '--leading-silence', 'Leading silence (ms)', '0'),
  check('engine.burst', '--burst', 'Send each reply all at once'),
  check('engine.mute', '--mute', 'Send silence in place of each reply'),
];

const CALLERS_OWN = ['--take-call', '--caller-id', '--header', '--dtmf', '--ring-timeout'];
const SIP_END = [
  ...SIP.filter(({ flag }) => !CALLERS_OWN.includes(flag)),
  text('fault', '--fault', 'Fault', 'none'),
  TRANSFER_LINE,
];

const DEVICE_END = DEVICE.map((field) => (field.flag === '--level' ? { ...field, placeholder: '0' } : field));

export function sectionsOf(listen: string): { title: string; fields: readonly FieldSpec[] }[] {
  return [
    { title: 'Manner', fields: isWebsocketAddress(listen) ? ENGINE_MANNER : MANNER },
    ...(isWebsocketAddress(listen) ? [{ title: 'Mock engine', fields: ENGINE }] : []),
    ...(/^device:/i.test(listen) ? [{ title: 'Audio device', fields: DEVICE_END }] : []),
    ...(/^(sips?:|$)/i.test(listen) ? [{ title: 'SIP', fields: SIP_END }] : []),
  ];
}
