// What a client of the mock engine can set with session.update.

import { type Fields, fieldsOf } from '../../engine/json-fields.ts';
import {
  type Dialect,
  formatIn,
  REALTIME_PCM,
  turnDetectionIn,
  writeSession,
} from '../../engine/lines/websocket/protocols/realtime-session.ts';
import type { WireFormat } from '../../engine/lines/websocket/wire-audio.ts';

export const SAMPLE_RATES_HZ = [8000, REALTIME_PCM.sampleRateHz];

export interface Settings {
  readonly input: WireFormat;
  readonly output: WireFormat;
  readonly detectsTurns: boolean;
  readonly createsResponses: boolean;
}

export const FIRST_SETTINGS: Settings = {
  input: REALTIME_PCM,
  output: REALTIME_PCM,
  detectsTurns: true,
  createsResponses: true,
};

/** The settings after an update, or the words that refuse it. */
export function updated(settings: Settings, dialect: Dialect, session: Fields): Settings | string {
  if (dialect === 'ga' && session.type !== 'realtime') {
    return 'session.type must be "realtime". A beta client sends the header OpenAI-Beta: realtime=v1.';
  }
  const [input = settings.input, output = settings.output] = [formatIn(session, 'input'), formatIn(session, 'output')];
  const isKnown = (format: WireFormat | null): format is WireFormat =>
    format !== null && (format.codec !== 'L16' || format.sampleRateHz === REALTIME_PCM.sampleRateHz);
  if (!isKnown(input) || !isKnown(output)) return 'The audio format must be G.711, or PCM at 24000 Hz.';
  const detection = turnDetectionIn(session);
  if (detection === undefined) return { ...settings, input, output };
  return {
    input,
    output,
    detectsTurns: detection !== null,
    createsResponses: fieldsOf(detection).create_response !== false,
  };
}

function sessionId(call: number): string {
  return `sess_${call}`;
}

export function describeSession(settings: Settings, dialect: Dialect, call: number, silenceMs: number): object {
  const { detectsTurns, createsResponses } = settings;
  const detection = {
    type: 'server_vad',
    silence_duration_ms: Math.round(silenceMs),
    create_response: createsResponses,
  };
  return {
    id: sessionId(call),
    object: 'realtime.session',
    model: 'turnscope-mock',
    ...writeSession(dialect, { ...settings, turnDetection: detectsTurns ? detection : null }),
  };
}
