// The options of a run of calls, as fields. Each names the terminal's flag for the same option.
import { CODEC_NAMES } from '../../../engine/audio/codec-names.ts';
import { PCM_RATES_HZ, PROTOCOL_NAMES } from '../../../engine/lines/websocket/options.ts';
import { PROFILE_NAMES, PROFILES, type Profile } from '../../../engine/network/profiles.ts';
import { percent } from '../../../engine/report/words.ts';
import type { SecretName } from '../../../main/desktop/contract.ts';
import { choicesOf, type FieldSpec, number, text } from '../../form/model.ts';
import { DEVICE } from '../bench/device-fields.ts';

export const TARGET: FieldSpec = {
  ...text('target', '', 'Target', 'sip:agent@example.com'),
  hint: 'sip:, sips:, rtp:, ws:, wss:, command:, device: or reference',
  wide: true,
};
export const CALLS = number('calls', '--calls', 'Calls', '1');
export const TURNS = number('turns', '--turns', 'Turns in each', '5');
export const AT_ONCE = number('concurrency', '--concurrency', 'Calls at once', '1');
export const CODEC: FieldSpec = {
  path: 'codec',
  flag: '--codec',
  label: 'Codec',
  kind: 'choice',
  placeholder: 'G.711',
  choices: choicesOf(CODEC_NAMES),
};
export const WEBSOCKET_CODEC: FieldSpec = { ...CODEC, placeholder: 'automatic', choices: choicesOf(['pcmu', 'pcma']) };

export const TRANSFER_LINE: FieldSpec = {
  path: 'transferLine',
  flag: '--transfer-line',
  label: 'A line that asks for a transfer',
  kind: 'file',
};

export const TIMING: readonly FieldSpec[] = [
  number('greetingWaitMs', '--greeting-wait', 'Greeting wait (ms)', '3000'),
  number('timeoutMs', '--timeout', 'Reply timeout (ms)', '10000'),
  number('patienceMs', '--patience', 'Patience (ms)', '8000'),
  number('maxCallS', '--max-call', 'Longest call (s)', 'automatic'),
  number('rate', '--rate', 'New calls a second', 'automatic'),
];

export const REPORT: readonly FieldSpec[] = [
  text('name', '--name', "Agent's name", 'the target'),
  number('playoutMs', '--playout', 'Playout depth (ms)', '40'),
  { path: 'config', flag: '--config', label: "Agent's configuration", kind: 'file', hint: 'Only its hash is kept.' },
  { path: 'out', flag: '--out', label: 'Keep the run in', kind: 'folder', placeholder: 'the library' },
  { path: 'calibrate', flag: '--no-calibrate', label: 'Calibrate first, where needed', kind: 'check', checked: true },
];

export const SIP: readonly FieldSpec[] = [
  text('sip.user', '--user', 'User'),
  text('sip.passwordVariable', '--password-variable', 'Password variable', 'the usual'),
  text('sip.callerId', '--caller-id', 'Caller id'),
  text('sip.proxy', '--proxy', 'Outbound proxy'),
  text('sip.dtmf', '--dtmf', 'Keys to press first'),
  {
    path: 'sip.srtp',
    flag: '',
    label: 'Encrypt audio',
    kind: 'choice',
    placeholder: 'over TLS',
    choices: [
      { value: true, title: 'always', flag: '--srtp' },
      { value: false, title: 'never', flag: '--no-srtp' },
    ],
  },
  {
    path: 'sip.ptimeMs',
    flag: '--ptime',
    label: 'Packet length (ms)',
    kind: 'choice',
    placeholder: '20',
    choices: choicesOf([10, 20, 30, 40, 60]),
  },
  text('sip.publicAddress', '--public-address', 'Public address'),
  text('sip.stun', '--stun', 'STUN server'),
  { path: 'sip.rtpPorts', flag: '--rtp-ports', label: 'RTP ports', kind: 'range', placeholder: '16384-32767' },
  number('sip.ringTimeoutS', '--ring-timeout', 'Ring timeout (s)', '60'),
  { path: 'sip.headers', flag: '--header', label: 'Headers', kind: 'lines', placeholder: 'X-Name: value' },
  { path: 'sip.caFile', flag: '--ca', label: 'Certificates to trust', kind: 'file' },
  { path: 'sip.certificateFile', flag: '--certificate', label: "This end's certificate and key", kind: 'file' },
  { path: 'sip.register', flag: '--register', label: 'Register first', kind: 'check' },
  {
    path: 'sip.takeCall',
    flag: '--take-call',
    label: 'Wait for the agent to call',
    kind: 'check',
    hint: 'The target is then where to listen, or to register.',
  },
];

function profileWords({ delayMs, jitterMs, loss }: Profile): string {
  const lost = loss.begins / (loss.begins + loss.ends);
  const parts = [delayMs && `${delayMs} ms`, jitterMs && `${jitterMs} ms jitter`, lost && `${percent(lost)} loss`];
  return parts.filter(Boolean).join(', ') || 'nothing added';
}

export const NETWORK: readonly FieldSpec[] = [
  {
    path: 'profiles',
    flag: '--profile',
    label: 'Profiles',
    kind: 'several',
    hint: 'In each direction. Every call is made under each profile.',
    choices: PROFILE_NAMES.map((value) => ({ value, title: profileWords(PROFILES[value]) })),
  },
  number('seed', '--seed', 'Seed', '0'),
];

export const STIMULI: FieldSpec = {
  path: 'stimuli',
  flag: '--stimulus',
  label: 'Questions to ask',
  kind: 'several',
  hint: 'In the order in which they are ticked. With none, the built-in questions take turns.',
};

const WEBSOCKET: readonly FieldSpec[] = [
  {
    path: 'websocket.protocol',
    flag: '--protocol',
    label: 'Protocol',
    kind: 'choice',
    placeholder: 'automatic',
    choices: choicesOf(PROTOCOL_NAMES),
  },
  WEBSOCKET_CODEC,
  {
    path: 'websocket.sampleRateHz',
    flag: '--pcm-rate',
    label: 'PCM rate (Hz)',
    kind: 'choice',
    placeholder: 'automatic',
    choices: choicesOf(PCM_RATES_HZ),
  },
  text('websocket.tokenHeader', '--token-header', "Token's header", 'Authorization'),
  {
    path: 'websocket.parameters',
    flag: '--parameter',
    label: 'Twilio parameters',
    kind: 'lines',
    placeholder: 'NAME=VALUE',
  },
];
const MOCK_ENGINE: FieldSpec = {
  ...text('mockEngine', '--mock-engine', 'Run the mock engine at', 'ws://127.0.0.1:8765'),
  hint: 'For a connector that points at it, to find what the connector adds.',
  wide: true,
};

const COMMAND_FOLDER: FieldSpec = {
  path: 'commandFolder',
  flag: '--command-folder',
  label: 'Run it in',
  kind: 'folder',
};

/** What a kind of target adds to the form. */
export interface Line {
  readonly scheme: RegExp;
  readonly title: string;
  readonly fields: readonly FieldSpec[];
  readonly hasProfiles?: boolean;
  readonly secret?: { readonly label: string; readonly name: SecretName };
}

const PLAIN_RTP: Line = { scheme: /^(reference$|rtp:)/i, title: 'RTP', fields: [CODEC], hasProfiles: true };
const LINES: readonly Line[] = [
  PLAIN_RTP,
  {
    scheme: /^sips?:/i,
    title: 'SIP',
    fields: [CODEC, ...SIP, MOCK_ENGINE],
    hasProfiles: true,
    secret: { label: 'Password', name: 'TURNSCOPE_SIP_PASSWORD' },
  },
  {
    scheme: /^wss?:/i,
    title: 'WebSocket',
    fields: [...WEBSOCKET, MOCK_ENGINE],
    secret: { label: 'Token', name: 'TURNSCOPE_WS_TOKEN' },
  },
  {
    scheme: /^command:/i,
    title: 'Command, and the address that it prints',
    fields: [COMMAND_FOLDER, CODEC, ...SIP, ...WEBSOCKET.filter(({ path }) => path !== 'codec'), MOCK_ENGINE],
    hasProfiles: true,
    secret: { label: 'SIP password', name: 'TURNSCOPE_SIP_PASSWORD' },
  },
  { scheme: /^device:/i, title: 'Audio device', fields: DEVICE },
];

export function lineOf(target: string): Line {
  return LINES.find(({ scheme }) => scheme.test(target)) ?? PLAIN_RTP;
}
