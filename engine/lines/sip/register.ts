import { InputError } from '../../errors.ts';
import type { Credentials } from '../../sip/digest.ts';
import { reach, type Way } from '../../sip/reach.ts';
import { Registration } from '../../sip/registration.ts';
import type { SipStack } from '../../sip/stack.ts';
import { parseSipUri } from '../../sip/uri.ts';
import { addressAt } from './account.ts';
import type { SipOptions } from './options.ts';

/** Registers the options' user at the host of a URI. */
export function register(
  stack: SipStack,
  way: Way,
  { user, publicAddress }: SipOptions,
  credentials: Promise<Credentials | undefined>,
): Promise<Registration> {
  if (!user) throw new InputError('Registering needs a name. Give --user.');
  const own = addressAt(user, way.uri);
  return reach(stack, way, stack.closing, async (leg) => {
    leg.credentials = await credentials;
    leg.wire.user = parseSipUri(own).user ?? user;
    if (publicAddress) leg.wire.seenAs = { address: publicAddress };
    const registration = new Registration(leg, own, way.uri.text.replace(/:[^@]*@/, ':'));
    await registration.start();
    return registration;
  });
}
