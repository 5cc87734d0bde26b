// A Realtime session's audio settings, which GA and beta spell differently.
import { type Fields, fieldsOf } from '../../../json-fields.ts';
import { numberOf } from '../../../traces/quantities.ts';
import type { WireFormat } from '../wire-audio.ts';

export type Dialect = 'ga' | 'beta';

export const REALTIME_PCM: WireFormat = { codec: 'L16', sampleRateHz: 24_000 };

const FORMAT_NAMES = {
  L16: { ga: 'audio/pcm', beta: 'pcm16' },
  PCMU: { ga: 'audio/pcmu', beta: 'g711_ulaw' },
  PCMA: { ga: 'audio/pcma', beta: 'g711_alaw' },
} as const;

export interface SessionAudio {
  readonly input: WireFormat;
  readonly output: WireFormat;
  /** Left as it is when undefined. */
  readonly turnDetection?: object | null;
}

export function dialectOf(session: Fields): Dialect {
  return 'type' in session || 'audio' in session ? 'ga' : 'beta';
}

export function writeSession(dialect: Dialect, { input, output, turnDetection }: SessionAudio): object {
  if (dialect === 'beta') {
    return {
      modalities: ['text', 'audio'],
      input_audio_format: FORMAT_NAMES[input.codec].beta,
      output_audio_format: FORMAT_NAMES[output.codec].beta,
      turn_detection: turnDetection,
    };
  }
  const format = ({ codec, sampleRateHz }: WireFormat): object => ({
    type: FORMAT_NAMES[codec].ga,
    rate: codec === 'L16' ? sampleRateHz : undefined,
  });
  return {
    type: 'realtime',
    output_modalities: ['audio'],
    audio: { input: { format: format(input), turn_detection: turnDetection }, output: { format: format(output) } },
  };
}

/** Undefined where the session does not say, and null for a format that Turnscope does not know. */
export function formatIn(session: Fields, side: 'input' | 'output'): WireFormat | null | undefined {
  const stated = fieldsOf(fieldsOf(session.audio)[side]).format ?? session[`${side}_audio_format`];
  const name = fieldsOf(stated).type ?? stated;
  if (name === undefined || name === null) return undefined;
  const codec = (['L16', 'PCMU', 'PCMA'] as const).find((each) => {
    return FORMAT_NAMES[each].ga === name || FORMAT_NAMES[each].beta === name;
  });
  if (codec !== 'L16') return codec ? { codec, sampleRateHz: 8000 } : null;
  return { codec, sampleRateHz: numberOf(fieldsOf(stated).rate) ?? REALTIME_PCM.sampleRateHz };
}

/** Undefined where the session does not say, and null where it is off. */
export function turnDetectionIn(session: Fields): unknown {
  const input = fieldsOf(fieldsOf(session.audio).input);
  return 'turn_detection' in input ? input.turn_detection : session.turn_detection;
}
