// A final response that is not a success, in words.
import { CallError } from '../errors.ts';
import { header, labelOf, type SipResponse } from './message.ts';
import { blankSecrets, type KnownSecrets } from './secrets.ts';

const NOT_FOUND = 'It does not know that address. Check the part before the @.';
const BUSY = 'It is busy. Try again later, or lower --concurrency.';
const NO_MEDIA =
  'It takes none of the codecs offered, or differs about encryption. Try another --codec, or --srtp or --no-srtp.';
const TIMED_OUT = 'The server could not reach the agent. Check that the agent is running.';

const ADVICE: Record<number, string> = {
  403: 'It does not allow this. Check the user name, password and caller id, and any list of allowed addresses.',
  404: NOT_FOUND,
  408: TIMED_OUT,
  410: NOT_FOUND,
  415: NO_MEDIA,
  480: 'The agent is not available. Check that it is running and registered.',
  484: 'The number is incomplete. Try it with + and its country code.',
  486: BUSY,
  487: 'The call was ended before it was answered.',
  488: NO_MEDIA,
  503: 'The service is overloaded or down. Try again later, or lower --concurrency.',
  504: TIMED_OUT,
  600: BUSY,
  603: 'It declined. Check its rules for who may call.',
  604: NOT_FOUND,
  606: NO_MEDIA,
};

/** `what` is such as "The call". `user` is whose password was given, if any was. */
export function refusal(
  what: string,
  response: SipResponse,
  user: string | undefined,
  secrets?: KnownSecrets,
): CallError {
  /** The far end's words, cut short and with nothing in them that a terminal would obey. */
  const printable = (text: string): string => blankSecrets(text, secrets).replace(/\p{C}/gu, ' ').slice(0, 120).trim();
  const challenged = response.status === 401 || response.status === 407;
  const aboutPassword = user
    ? `The password for "${user}" was not accepted. Check --user and TURNSCOPE_SIP_PASSWORD.`
    : 'It wants a password. Give --user, and put the password in TURNSCOPE_SIP_PASSWORD or the keychain.';
  const advice = challenged ? aboutPassword : (ADVICE[response.status] ?? "See the far end's log.");
  const detail = header(response, 'Warning') ?? header(response, 'Reason');
  return new CallError(
    `${what} was refused with ${printable(labelOf(response))}${detail ? ` (${printable(detail)})` : ''}. ${advice}`,
  );
}
