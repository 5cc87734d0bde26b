// Twilio Media Streams, with Turnscope as the carrier. Its counters and timestamps are strings.
import { randomBytes } from 'node:crypto';
import { InputError } from '../../../errors.ts';
import { fieldsOf, textOf } from '../../../json-fields.ts';
import { FRAME_MS, type Protocol } from '../protocol.ts';
import { fromBase64, labelled } from './json.ts';

function sid(prefix: string): string {
  return `${prefix}${randomBytes(16).toString('hex')}`;
}

export const twilio: Protocol = {
  format(codec = 'pcmu', { sampleRateHz = 8000 }) {
    if (codec === 'pcmu' && sampleRateHz === 8000) return { codec: 'PCMU', sampleRateHz };
    throw new InputError('Twilio Media Streams carry only pcmu at 8000 Hz. Leave --codec and --pcm-rate out.');
  },

  async open(socket, _format, { parameters = [] }) {
    const streamSid = sid('MZ');
    const call = { accountSid: sid('AC'), callSid: sid('CA') };
    let sequence = 0;
    const event = (name: string, body: object): object => {
      return { event: name, sequenceNumber: String(++sequence), [name]: body, streamSid };
    };
    socket.send({ event: 'connected', protocol: 'Call', version: '1.0.0' });
    socket.send(
      event('start', {
        streamSid,
        ...call,
        tracks: ['inbound'],
        customParameters: Object.fromEntries(parameters.map((pair) => pair.split(/=(.*)/s, 2))),
        mediaFormat: { encoding: 'audio/x-mulaw', sampleRate: 8000, channels: 1 },
      }),
    );
    return {
      audio(bytes, frame) {
        const [chunk, timestamp] = [String(frame + 1), String(frame * FRAME_MS)];
        return JSON.stringify(
          event('media', { track: 'inbound', chunk, timestamp, payload: bytes.toString('base64') }),
        );
      },
      played: (name) => JSON.stringify(event('mark', { name })),
      goodbye: () => JSON.stringify(event('stop', call)),
    };
  },

  read(message) {
    const meaning = labelled(message, 'event');
    const { label, body } = meaning;
    if (label === 'media') return { ...meaning, audio: fromBase64(fieldsOf(body.media).payload) };
    if (label === 'mark') return { ...meaning, mark: textOf(fieldsOf(body.mark).name) ?? '' };
    return { ...meaning, clears: label === 'clear' };
  },
};
