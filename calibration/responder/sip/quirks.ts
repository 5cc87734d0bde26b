// The parts that faults are made of.
import type { Media } from '../../../engine/rtp/media.ts';
import { formatSipMessage, header, parameter, type SipMessage } from '../../../engine/sip/message.ts';
import type { FaultyCall, Quirks } from './fault.ts';

type Test = (message: SipMessage) => boolean;

export function isRequest(method: string): Test {
  return (message) => message.kind === 'request' && message.method === method;
}

export function isResponse(status: number, method: string): Test {
  return (message) => message.kind === 'response' && message.status === status && message.method === method;
}

export function isReinvite(message: SipMessage): boolean {
  return isRequest('INVITE')(message) && parameter(header(message, 'To'), 'tag') !== undefined;
}

/** Passes for some of the messages that pass a test, by their count from 1. */
export function counting(test: Test, chosen: (count: number) => boolean): Test {
  let count = 0;
  return (message) => test(message) && chosen(++count);
}

/** Changes the messages that it sends, or with undefined loses them. */
export function rewriting(test: Test, change: (message: SipMessage) => Partial<SipMessage> | undefined): Quirks {
  return {
    outgoing(message) {
      const changes = test(message) ? change(message) : {};
      return changes && formatSipMessage({ ...message, ...changes } as SipMessage);
    },
  };
}

export function losing(test: Test): Quirks {
  return rewriting(test, () => undefined);
}

export function refusing(test: Test, status: number): Quirks {
  return {
    onRequest({ message, respond }) {
      const refuses = test(message);
      if (refuses) respond(status);
      return refuses;
    },
  };
}

export function refusingCalls(status: number, when: () => boolean): Quirks {
  return { refusal: () => (when() ? status : undefined) };
}

/** Changes what the RTP session does after the first re-INVITE. `first` is what it did before. */
export function afterReinvite(call: FaultyCall, change: (media: Media, first: Media) => Partial<Media>): Quirks {
  let first: Media | undefined;
  return {
    adjust(media) {
      if (call.received('re-INVITE') === 0) first = media;
      return first === media || !first ? media : { ...media, ...change(media, first) };
    },
  };
}

/** Changes an SDP that names one law of G.711 to name the other. */
export function inOtherLaw({ body }: SipMessage): Partial<SipMessage> {
  const [from, to] = body.includes('PCMU') ? ['0 PCMU', '8 PCMA'] : ['8 PCMA', '0 PCMU'];
  return { body: body.replace(`rtpmap:${from}`, `rtpmap:${to}`).replace(/(?<=^m=audio \d+ \S+ )\d+/m, to[0]) };
}
