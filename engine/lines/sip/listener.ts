import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { CODECS } from '../../audio/codecs.ts';
import { CallError, InputError } from '../../errors.ts';
import { hostAndPort, resolveHost } from '../../network/host-address.ts';
import type { SessionOptions } from '../../rtp/session.ts';
import { incoming } from '../../sip/leg.ts';
import { type SipRequest, sdpIn } from '../../sip/message.ts';
import { unlessAborted } from '../../sip/reach.ts';
import { refusal } from '../../sip/refusals.ts';
import { type Binding, Registrar } from '../../sip/registrar.ts';
import type { Registration } from '../../sip/registration.ts';
import { Ringing } from '../../sip/ringing.ts';
import { SipStack } from '../../sip/stack.ts';
import { DEFAULT_PORTS, parseSipUri, readSipUri, type SipUri } from '../../sip/uri.ts';
import type { Dialer, LineContext, Listener } from '../line.ts';
import { callerFor, credentialsFor, proxyFor, tlsIdentity } from './account.ts';
import { type CallBehaviour, type LineSetup, SipLine } from './line.ts';
import type { Codecs } from './negotiation.ts';
import type { SipOptions } from './options.ts';
import { invite } from './outgoing.ts';
import { register } from './register.ts';

/** Calls the phone that is registered with a listener. Dialling waits until there is one. */
export interface PhoneDialer extends Dialer<SipLine> {
  registered(signal: AbortSignal): Promise<Binding>;
}

export interface SipListener extends Listener<SipLine> {
  /** `behave` chooses, from the INVITE, how this call is to depart from the usual. */
  accept(context: LineContext, signal: AbortSignal, behave?: (invite: SipRequest) => CallBehaviour): Promise<SipLine>;
  /** From now on it is a registrar too. It asks for the password of the options' user, if there is one. */
  actAsRegistrar(): Promise<PhoneDialer>;
}

/** A call that nobody has taken by then gets a busy signal. */
const QUEUE_MS = 10_000;

async function listen(stack: SipStack, uri: SipUri, { certificateFile }: SipOptions): Promise<string> {
  const { scheme, user, host, transport = 'udp', port = DEFAULT_PORTS[transport] } = uri;
  if (transport.startsWith('ws'))
    throw new InputError(
      'Calls come over a WebSocket only through a registrar. Add --register, or listen on udp, tcp or tls.',
    );
  if (transport === 'tls' && !certificateFile)
    throw new InputError('Taking calls over TLS needs a certificate and its key. Give --certificate FILE.');
  const local = await stack.listen({ address: await resolveHost(host), port }, transport === 'tls').catch((error) => {
    throw new InputError(`Cannot listen on ${uri.text} (${error.message}). Choose another port or address.`);
  });
  return `${scheme}:${user ?? 'agent'}@${hostAndPort(local)}${transport === 'udp' ? '' : `;transport=${transport}`}`;
}

async function answer(
  ringing: Ringing,
  context: LineContext,
  signal: AbortSignal,
  setup: LineSetup,
  behaviour: CallBehaviour,
): Promise<SipLine> {
  let line: SipLine | undefined;
  try {
    line = await SipLine.open(ringing.leg, context, setup, behaviour);
    const status = behaviour.refusal?.();
    if (status) ringing.refuse(status);
    else if (behaviour.ringMs) {
      ringing.ring();
      await sleep(behaviour.ringMs, undefined, { signal: AbortSignal.any([signal, ringing.settled]) }).catch(() => {});
    }
    signal.throwIfAborted();
    ringing.answer(line.call);
    if (sdpIn(ringing.invite) === undefined) await unlessAborted(line.call.acknowledged, signal);
    if (!line.call.over) await line.start();
    if (line.call.over || !line.negotiation.media)
      throw new CallError('The far end never described its audio (no usable SDP in its ACK).');
    await line.press(setup.sip.dtmf ?? '', signal);
    return line;
  } catch (error) {
    ringing.refuse(503);
    await line?.hangUp();
    throw error;
  }
}

function phoneDialer(stack: SipStack, registrar: Registrar, setup: LineSetup): PhoneDialer {
  return {
    sampleRateHz: CODECS[setup.codecs[0]].sampleRateHz,
    registered: (signal) => registrar.phone(signal),
    async dial(context, signal) {
      const { contact, addressOfRecord, flow } = await registrar.phone(signal);
      const leg = stack.openLeg(flow);
      leg.wire.pinned = true;
      const caller = callerFor({ scheme: 'sip', host: flow.local.address }, { callerId: setup.sip.callerId });
      const details = { uri: contact, to: addressOfRecord, ...caller, headers: [] };
      const outcome = await invite(leg, details, { context, signal, setup, behaviour: {} });
      if (outcome instanceof SipLine) return outcome;
      throw refusal('The call to the phone', outcome, undefined);
    },
    close: async () => {},
  };
}

/** Takes calls at a local address, where port 0 picks one. With `register`, the address is the registrar's instead. */
export async function createSipListener(
  address: string,
  codecs: Codecs,
  session: SessionOptions,
  sip: SipOptions = {},
): Promise<SipListener> {
  const uri = parseSipUri(address);
  const setup = { codecs, session, sip };
  const stack = new SipStack(tlsIdentity(sip));
  const queue = new Map<Ringing, NodeJS.Timeout>();
  const bell = new EventEmitter().setMaxListeners(0);
  let registrar: Registrar | undefined;
  let registration: Registration | undefined;
  let lost: Error | undefined;

  const dequeue = (ringing: Ringing): void => {
    clearTimeout(queue.get(ringing));
    queue.delete(ringing);
  };
  stack.onLeg = (leg) => {
    leg.core.delegate = {
      onRegister: (server) => {
        const request = incoming(server);
        if (registrar) registrar.receive(request, leg.wire.flowOf(request.message));
        else request.respond(405);
      },
      onInvite: (server) => {
        leg.credentials = registration?.leg.credentials;
        const ringing = new Ringing(leg, server);
        // An address with a name takes no call for another, so that a scanner's is not measured as the agent's.
        if (uri.user && !sip.register && readSipUri(ringing.invite.uri)?.user !== uri.user) return ringing.refuse(404);
        queue.set(
          ringing,
          setTimeout(() => ringing.refuse(486), QUEUE_MS),
        );
        ringing.settled.addEventListener('abort', () => dequeue(ringing));
        bell.emit('ring');
      },
    };
    if (registration) leg.wire.seenAs = registration.leg.wire.seenAs;
  };

  const account = { ...sip, user: sip.user ?? uri.user };
  let reachedAt = uri.text;
  try {
    if (sip.register)
      registration = await register(
        stack,
        { uri, proxy: proxyFor(uri, sip) },
        account,
        credentialsFor(account, uri.host),
      );
    else reachedAt = await listen(stack, uri, sip);
  } catch (error) {
    stack.close();
    throw error;
  }
  if (registration) {
    registration.onLost = (error) => {
      lost = error;
      bell.emit('ring');
    };
  }

  return {
    address: reachedAt,
    async accept(context, signal, behave) {
      while (queue.size === 0) {
        if (lost) throw new InputError(`The registration was lost. ${lost.message}`);
        await once(bell, 'ring', { signal });
      }
      const [ringing] = queue.keys();
      dequeue(ringing);
      stack.keep(ringing.leg);
      return answer(ringing, context, signal, setup, behave?.(ringing.invite) ?? {});
    },
    async actAsRegistrar() {
      registrar ??= new Registrar(await credentialsFor(sip, uri.host));
      return phoneDialer(stack, registrar, setup);
    },
    async close() {
      for (const ringing of queue.keys()) ringing.refuse(480);
      await registration?.stop();
      stack.close();
    },
  };
}
