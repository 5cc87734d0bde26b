// Raw audio in binary messages, both ways. The one text that means anything is a `clear`.
import { InputError } from '../../../errors.ts';
import { textOf } from '../../../json-fields.ts';
import type { Protocol } from '../protocol.ts';
import { labelled } from './json.ts';

export const pcm: Protocol = {
  format(codec, { sampleRateHz = 16_000 }) {
    if (codec === undefined) return { codec: 'L16', sampleRateHz };
    throw new InputError('Raw PCM has no codec. Leave --codec out, and give its rate with --pcm-rate.');
  },

  open: async () => ({ audio: (bytes) => bytes }),

  read(message) {
    if (typeof message !== 'string') return { label: 'audio', body: {}, audio: message };
    const { body, label: type } = labelled(message, 'type');
    const label = textOf(body.event) ?? type;
    return { label, body, clears: label === 'clear' || message === 'clear' };
  },
};
