// The OpenAI Realtime protocol, from the client's side.
import { CallError, InputError } from '../../../errors.ts';
import { type Fields, fieldsOf, textOf } from '../../../json-fields.ts';
import { AUDIO_DELTAS } from '../../../traces/realtime-events.ts';
import type { Handshake, Meaning, Protocol } from '../protocol.ts';
import type { WireFormat } from '../wire-audio.ts';
import { fromBase64, labelled } from './json.ts';
import { dialectOf, formatIn, REALTIME_PCM, turnDetectionIn, writeSession } from './realtime-session.ts';

const CREATED_WITHIN_MS = 10_000;
/** Some compatible servers take an update without a word. */
const UPDATED_WITHIN_MS = 3000;

function realtimeError({ label, body }: Meaning): string | undefined {
  return label === 'error' ? (textOf(fieldsOf(body.error).message) ?? 'it gave no reason') : undefined;
}

async function sessionFrom(socket: Handshake, label: string, withinMs: number): Promise<Fields | undefined> {
  const reply = await socket.next([label, 'error'], withinMs);
  const error = reply && realtimeError(reply);
  if (error) throw new CallError(`The Realtime server refused the session: ${error}`);
  return reply && fieldsOf(reply.body.session);
}

/** Audio read in the wrong format is still sound, and would give a plausible wrong figure. */
function checkFormats(session: Fields, wanted: WireFormat): void {
  for (const side of ['input', 'output'] as const) {
    const stated = formatIn(session, side);
    if (stated === undefined || (stated?.codec === wanted.codec && stated.sampleRateHz === wanted.sampleRateHz))
      continue;
    const kept = stated ? `${stated.codec} at ${stated.sampleRateHz} Hz` : 'an unknown format';
    throw new CallError(
      `The Realtime server keeps its ${side} audio in ${kept}, not ${wanted.codec} at ${wanted.sampleRateHz} Hz. Match it with --codec or --pcm-rate.`,
    );
  }
}

export const realtime: Protocol = {
  format(codec, { sampleRateHz = REALTIME_PCM.sampleRateHz }) {
    if (codec === undefined) return { codec: 'L16', sampleRateHz };
    if (codec === 'pcmu' || codec === 'pcma') return { codec: codec === 'pcmu' ? 'PCMU' : 'PCMA', sampleRateHz: 8000 };
    throw new InputError(
      `The Realtime protocol does not carry ${codec}. Use pcmu or pcma, or leave --codec out for PCM.`,
    );
  },

  async open(socket, format) {
    const created = await sessionFrom(socket, 'session.created', CREATED_WITHIN_MS);
    if (!created) {
      throw new CallError(
        'The server sent no session.created, so it does not speak the Realtime protocol. Try --protocol twilio or --protocol pcm.',
      );
    }
    // The server's own endpointer is part of what is measured, so it is set only where there is none.
    const turnDetection = turnDetectionIn(created) ? undefined : { type: 'server_vad' };
    const session = writeSession(dialectOf(created), { input: format, output: format, turnDetection });
    socket.send({ type: 'session.update', session });
    checkFormats((await sessionFrom(socket, 'session.updated', UPDATED_WITHIN_MS)) ?? created, format);
    return { audio: (bytes) => JSON.stringify({ type: 'input_audio_buffer.append', audio: bytes.toString('base64') }) };
  },

  read(message) {
    const meaning = labelled(message, 'type');
    const { label, body } = meaning;
    if (AUDIO_DELTAS.includes(label)) return { ...meaning, audio: fromBase64(body.delta) };
    if (label === 'input_audio_buffer.append') return { ...meaning, audio: fromBase64(body.audio) };
    // Over a WebSocket it is the client that stops playing when the caller speaks.
    return { ...meaning, clears: label === 'input_audio_buffer.speech_started' };
  },
};

export const realtimeBeta: Protocol = { ...realtime, headers: { 'OpenAI-Beta': 'realtime=v1' } };
