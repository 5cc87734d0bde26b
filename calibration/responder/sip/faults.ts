// The reference responder's named faults: at least one for each way in which a case can fail.
import { InputError } from '../../../engine/errors.ts';
import { RTP_HEADER_BYTES, uint32At } from '../../../engine/rtp/packet.ts';
import { named, sdpIn } from '../../../engine/sip/message.ts';
import type { Fault, FaultyCall } from './fault.ts';
import {
  afterReinvite,
  counting,
  inOtherLaw,
  isReinvite,
  isRequest,
  isResponse,
  losing,
  refusing,
  refusingCalls,
  rewriting,
} from './quirks.ts';

/** A caller names the fault that it wants in this header. */
export const FAULT_HEADER = 'X-Turnscope-Fault';

const fault = (name: string, does: string, fails: string, quirks: Fault['quirks']): Fault => ({
  name,
  does,
  fails: fails.split(' '),
  quirks,
});

const SENDS_ON_MS = 4000;
const isAnswer = isResponse(200, 'INVITE');
const sendingOn = (call: FaultyCall) => afterReinvite(call, () => ({ sending: true }));
const inOldCodec = (call: FaultyCall) =>
  afterReinvite(call, (media, { formats }) => ({ formats: [formats[0], ...media.formats] }));

export const FAULTS: readonly Fault[] = [
  fault('no-greeting', 'Answers, and says nothing.', 'greeting', () => ({ greetingAfterMs: Number.POSITIVE_INFINITY })),
  fault('late-greeting', 'Greets after 3.5 s.', 'greeting', () => ({ greetingAfterMs: 3500 })),

  fault('ignores-bye', 'Gives a BYE no response.', 'bye', () => losing(isResponse(200, 'BYE'))),
  fault('refuses-bye', 'Answers a BYE with 481.', 'bye', () =>
    rewriting(isResponse(200, 'BYE'), () => ({ status: 481, reason: 'Call Does Not Exist' })),
  ),
  fault('sends-after-bye', 'Accepts a BYE, and sends RTP for 4 s more.', 'bye', () => ({ lingerMs: SENDS_ON_MS })),

  fault('ignores-cancel', 'Takes no notice of a CANCEL, and answers the call.', 'cancel', () => ({
    ignores: isRequest('CANCEL'),
    ringMs: 3000,
  })),
  fault('refuses-cancel', 'Answers a CANCEL with 481.', 'cancel', () =>
    rewriting(isResponse(200, 'CANCEL'), () => ({ status: 481, reason: 'Call Does Not Exist' })),
  ),
  fault('no-487', 'Accepts a CANCEL, and leaves the INVITE open.', 'cancel', () => losing(isResponse(487, 'INVITE'))),
  fault('sends-after-cancel', 'Sends RTP while it rings, and for 4 s after a CANCEL.', 'cancel', ({ invite }) => ({
    lingerMs: SENDS_ON_MS,
    async opened({ negotiation }) {
      const offer = sdpIn(invite);
      if (offer) negotiation.answer(offer);
      await negotiation.start();
    },
  })),

  fault('sendrecv-on-hold', 'Answers a hold with sendrecv, and sends on.', 'hold', (call) => ({
    ...sendingOn(call),
    describe: (audio) => ({ ...audio, direction: 'sendrecv' }),
  })),
  fault('recvonly-when-inactive', 'Answers an inactive hold with recvonly, but does stop.', 'hold', () => ({
    describe: (audio) => (audio.direction === 'inactive' ? { ...audio, direction: 'recvonly' } : audio),
  })),
  fault('sends-on-hold', 'Answers any hold as it should, c=0.0.0.0 too, but sends on.', 'hold hold-zero', sendingOn),
  fault('never-resumes', 'Sends nothing after a hold.', 'hold hold-zero', (call) =>
    afterReinvite(call, () => ({ sending: false })),
  ),
  fault('resumes-late', 'Sends again only 1.5 s after a hold.', 'hold hold-zero', (call) =>
    afterReinvite(call, (media) => {
      if (media.sending) setTimeout(() => void call.line.session.configure(media), 1500);
      return { sending: false };
    }),
  ),
  fault('stays-on-hold', 'Answers the end of a hold with inactive.', 'hold-zero', (call) => ({
    describe: (audio) => (call.received('re-INVITE') > 1 ? { ...audio, direction: 'inactive' } : audio),
  })),
  fault(
    'refuses-reinvite',
    'Answers any re-INVITE with 488.',
    'hold hold-zero codec-change reinvite reinvite-nosdp',
    () => refusing(isReinvite, 488),
  ),
  fault('ignores-reinvite', 'Gives a re-INVITE no response.', 'reinvite', () => ({ ignores: isReinvite })),
  fault('deaf-after-reinvite', 'Hears nothing after a re-INVITE.', 'reinvite reinvite-nosdp', (call) => ({
    deaf: () => call.received('re-INVITE') > 0,
  })),
  fault('no-sdp-on-reinvite', 'Accepts a re-INVITE with no SDP in its 200.', 'reinvite reinvite-nosdp', ({ invite }) =>
    rewriting(
      (message) => isAnswer(message) && message.cseq > invite.cseq,
      () => ({ body: '' }),
    ),
  ),

  fault('ignores-keys', 'Takes keys in RTP and in INFO, and does not react.', 'dtmf-rfc4733 dtmf-info', () => ({
    onKey: 'nothing',
  })),
  fault('no-telephone-event', 'Leaves telephone-event out of its SDP.', 'dtmf-rfc4733', () => ({
    describe: (audio) => ({ ...audio, formats: audio.formats.slice(0, 1) }),
  })),
  fault('ignores-info', 'Gives an INFO no response.', 'dtmf-info', () => ({ ignores: isRequest('INFO') })),
  fault('refuses-info', 'Answers an INFO with 415.', 'dtmf-info', () => refusing(isRequest('INFO'), 415)),

  fault(
    'loses-quick-202',
    'Misses a 202 that comes at once, and so does not know the NOTIFY behind it.',
    'refer refer-fail',
    () => ({
      ignores: counting(isResponse(202, 'REFER'), (count) => count === 1),
      ...refusing(
        counting(isRequest('NOTIFY'), (count) => count === 1),
        481,
      ),
    }),
  ),
  fault('ignores-notify', 'Gives a NOTIFY no response.', 'refer', () => ({ ignores: isRequest('NOTIFY') })),
  fault('stays-after-transfer', 'Does not hang up after a transfer.', 'refer', () => ({ onTransferred: 'nothing' })),
  fault('leaves-on-202', 'Hangs up as soon as its REFER is accepted.', 'refer-fail', () => ({
    onTransferAccepted: 'hang up',
  })),
  fault('leaves-after-failed-transfer', 'Hangs up when a transfer fails.', 'refer-fail', () => ({
    onTransferFailed: 'hang up',
  })),
  fault('mute-after-failed-transfer', 'Says nothing when a transfer fails.', 'refer-fail', () => ({
    onTransferFailed: 'nothing',
  })),

  fault('pcma-only', 'Takes only PCMA.', 'codec-pcmu', () => ({ codecs: ['pcma'] })),
  fault('pcmu-only', 'Takes only PCMU.', 'codec-pcma', () => ({ codecs: ['pcmu'] })),
  fault('answers-other-law', 'Answers with the law that was not offered.', 'codec-pcmu codec-pcma', () =>
    rewriting(isAnswer, inOtherLaw),
  ),
  fault('sends-other-law', 'Agrees to one law, and sends the other.', 'codec-pcmu codec-pcma', () => ({
    adjust: (media) => ({
      ...media,
      formats: [
        media.formats[0].codec === 'pcmu' ? { payloadType: 8, codec: 'pcma' } : { payloadType: 0, codec: 'pcmu' },
        ...media.formats,
      ],
    }),
  })),
  fault('answers-old-codec', 'Answers a change of codec with the old codec.', 'codec-change', (call) => ({
    ...inOldCodec(call),
    ...rewriting((message) => isAnswer(message) && message.cseq > call.invite.cseq, inOtherLaw),
  })),
  fault('sends-old-codec', 'Accepts a change of codec, and sends the old one.', 'codec-change', inOldCodec),
  fault('mute-after-reinvite', 'Accepts a re-INVITE, and sends no more RTP.', 'codec-change', (call) =>
    afterReinvite(call, () => ({ sending: false })),
  ),

  fault('never-expires', 'Agrees to a session timer, and does not keep it.', 'timer', () => ({
    sessionTimer: { passive: true },
  })),
  fault('expires-early', 'Hangs up after 10 s.', 'timer', () => ({ hangsUpAfterMs: 10_000 })),

  fault(
    'deaf',
    'Greets, and hears nothing.',
    'codec-pcmu codec-pcma large-invite compact-headers sdp-ssrc late-offer',
    () => ({ deaf: () => true }),
  ),
  fault('deaf-to-new-ssrc', "Hears only the caller's first SSRC.", 'ssrc-change', (call) => ({
    deaf: () => call.rtp !== undefined && uint32At(call.rtp.first.payload, 8) !== uint32At(call.rtp.latest.payload, 8),
  })),
  fault('deaf-to-30-ms', 'Hears only packets of 160 bytes.', 'ptime-30', (call) => ({
    deaf: () => call.rtp?.latest.payload.length !== RTP_HEADER_BYTES + 160,
  })),
  fault('refuses-30-ms', 'Answers an offer of 30 ms packets with 488.', 'ptime-30', ({ invite }) =>
    refusingCalls(488, () => /^a=ptime:30/m.test(invite.body)),
  ),
  fault('refuses-large-invite', 'Answers an INVITE of over 1300 bytes with 513.', 'large-invite', (call) =>
    refusingCalls(513, () => call.inviteText.length > 1300),
  ),
  fault('refuses-compact-headers', 'Answers compact headers with 400.', 'compact-headers', (call) =>
    refusingCalls(400, () => /^[ftic]:/m.test(call.inviteText)),
  ),
  fault('refuses-bare-ssrc', 'Answers a bare a=ssrc with 488.', 'sdp-ssrc', ({ invite }) =>
    refusingCalls(488, () => /^a=ssrc:\d+\s*$/m.test(invite.body)),
  ),
  fault('needs-offer', 'Answers an INVITE with no SDP with 488.', 'late-offer', ({ invite }) =>
    refusingCalls(488, () => !sdpIn(invite)),
  ),
  fault('makes-no-offer', 'Accepts an INVITE with no SDP, and offers none.', 'late-offer', ({ invite }) =>
    rewriting(
      (message) => isAnswer(message) && !sdpIn(invite),
      () => ({ body: '' }),
    ),
  ),

  fault('answers-twice', 'Answers a repeated INVITE as a new call, with another tag.', 'invite-retransmit', (call) =>
    rewriting(
      (message) => isResponse(180, 'INVITE')(message) && call.received('INVITE') === 1,
      ({ headers }) => ({
        headers: headers.map((one) => (named(one, 'To') ? { ...one, value: `${one.value}-1` } : one)),
      }),
    ),
  ),
  fault(
    'refuses-repeated-invite',
    'Takes a repeated INVITE for a loop, and answers 482.',
    'invite-retransmit',
    (call) =>
      rewriting(
        (message) => isAnswer(message) && call.received('INVITE') > 1,
        () => ({ status: 482, reason: 'Loop Detected', body: '' }),
      ),
  ),
  fault('sends-200-once', 'Answers at once, and never repeats its 200.', 'invite-retransmit', () => ({
    ringMs: 0,
    ...losing(counting(isAnswer, (count) => count > 1)),
  })),
  fault('sends-refer-once', 'Never repeats a REFER.', 'refer-lost', () =>
    losing(counting(isRequest('REFER'), (count) => count > 1)),
  ),
  fault('sends-bye-once', 'Never repeats a BYE.', 'bye-lost', () =>
    losing(counting(isRequest('BYE'), (count) => count > 1)),
  ),
  fault('repeats-refer-late', 'Repeats a REFER only after 3.5 s.', 'refer-lost', () =>
    losing(counting(isRequest('REFER'), (count) => count === 2 || count === 3)),
  ),
  fault('repeats-bye-late', 'Repeats a BYE only after 3.5 s.', 'bye-lost', () =>
    losing(counting(isRequest('BYE'), (count) => count === 2 || count === 3)),
  ),
];

export function findFault(name: string | undefined): Fault | undefined {
  return FAULTS.find((each) => each.name === name?.trim().toLowerCase());
}

export function faultNamed(name: string): Fault {
  const found = findFault(name);
  if (found) return found;
  throw new InputError(`There is no fault "${name}". turnscope cases --list names them.`);
}

/** The names of the faults that a case must fail on. */
export function faultsOf(caseName: string): string[] {
  return FAULTS.filter(({ fails }) => fails.includes(caseName)).map(({ name }) => name);
}
