import { CODECS } from '../../audio/codecs.ts';
import { CallError, InputError } from '../../errors.ts';
import { isThisMachine } from '../../network/host-address.ts';
import type { SessionOptions } from '../../rtp/session.ts';
import { briefly } from '../../sip/call.ts';
import { UnreachableError } from '../../sip/flow.ts';
import type { Directory } from '../../sip/locate.ts';
import { headerList, parameter, type SipResponse, uriIn } from '../../sip/message.ts';
import { reach, unlessAborted } from '../../sip/reach.ts';
import { refusal } from '../../sip/refusals.ts';
import type { Registration } from '../../sip/registration.ts';
import { blankSecrets } from '../../sip/secrets.ts';
import { SipStack } from '../../sip/stack.ts';
import { isEncrypted, parseSipUri, readSipUri, type SipUri } from '../../sip/uri.ts';
import type { Dialer, LineContext } from '../line.ts';
import { callerFor, credentialsFor, customHeaders, proxyFor, tlsIdentity } from './account.ts';
import { type CallBehaviour, SipLine } from './line.ts';
import type { Codecs } from './negotiation.ts';
import type { SipOptions } from './options.ts';
import { invite, type Outgoing } from './outgoing.ts';
import { register } from './register.ts';

export interface SipDialer extends Dialer<SipLine> {
  dial(context: LineContext, signal: AbortSignal, behaviour?: CallBehaviour): Promise<SipLine>;
}

const MOST_REDIRECTS = 5;

/** Where a 3xx sends the call. It may not take it off this machine, or out of TLS, behind the user's back. */
function redirection(response: SipResponse, from: SipUri): SipUri {
  const preference = (contact: string): number => Number(parameter(contact, 'q') ?? 1);
  const contacts = headerList(response, 'Contact').sort((a, b) => preference(b) - preference(a));
  const to = contacts.map((contact) => readSipUri(uriIn(contact))).find(Boolean);
  if (!to)
    throw new CallError(`The call was redirected (${response.status}), but to no SIP address. See the far end's log.`);
  const leaves = isThisMachine(from.host) && !isThisMachine(to.host);
  if (!leaves && (isEncrypted(to.transport) || !isEncrypted(from.transport))) return to;
  throw new CallError(
    `The call was redirected to ${blankSecrets(to.text)}, which is ${leaves ? 'outside this machine' : 'not encrypted'}. If you mean to call it, give it as the target.`,
  );
}

/** Calls a SIP address, offering `codecs` in their order. `directory` stands in for the system's DNS. */
export function createSipDialer(
  target: string,
  codecs: Codecs,
  session: SessionOptions,
  sip: SipOptions = {},
  directory?: Directory,
): SipDialer {
  const uri = parseSipUri(target);
  if (uri.port === 0)
    throw new InputError(`${blankSecrets(uri.text)} has port 0. Give the port that the agent listens on.`);
  const proxy = proxyFor(uri, sip);
  const caller = callerFor(uri, sip);
  const headers = customHeaders(sip);
  const setup = { codecs, session, sip, secrets: headers.secrets };
  const stack = new SipStack(tlsIdentity(sip));
  const credentials = credentialsFor(sip, uri.host);
  let registration: Promise<Registration> | undefined;

  const callOnce = (next: SipUri, outgoing: Outgoing): Promise<SipLine | SipResponse> =>
    reach(stack, { uri: next, proxy, directory }, outgoing.signal, async (leg) => {
      // What proves the password, or holds a token, goes only to the host that it was given for.
      const trusted = next.host === uri.host || proxy !== undefined;
      leg.credentials = trusted ? await credentials : undefined;
      leg.wire.user = readSipUri(caller.from)?.user ?? leg.wire.user;
      const details = {
        uri: next.text,
        to: uri.text.replace(/;[^@]*$/, ''),
        ...caller,
        headers: [...(trusted ? headers.lines : []), ...(outgoing.behaviour.headers ?? [])],
      };
      const outcome = await invite(leg, details, outgoing);
      if (outcome instanceof SipLine || outcome.status < 400) return outcome;
      const error = refusal('The call', outcome, leg.credentials?.user, headers.secrets);
      throw outcome.status === 503 ? new UnreachableError(error.message) : error;
    });

  return {
    sampleRateHz: CODECS[codecs[0]].sampleRateHz,
    async dial(context, signal, behaviour = {}) {
      if (sip.register) registration ??= register(stack, { uri, proxy, directory }, sip, credentials);
      if (registration) await unlessAborted(registration, signal);
      let next = uri;
      for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        const outcome = await callOnce(next, { context, signal, setup, behaviour });
        if (outcome instanceof SipLine) return outcome;
        next = redirection(outcome, next);
      }
      throw new CallError(`The call was redirected more than ${MOST_REDIRECTS} times. Check the far end for a loop.`);
    },
    async close() {
      if (registration) await briefly(registration.then((held) => held.stop()));
      stack.close();
    },
  };
}
