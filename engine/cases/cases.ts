import { InputError } from '../errors.ts';
import type { Case } from './case.ts';
import { bye } from './each/bye.ts';
import { byeLost } from './each/bye-lost.ts';
import { cancel } from './each/cancel.ts';
import { codecChange, codecPcma, codecPcmu } from './each/codec.ts';
import { compactHeaders } from './each/compact-headers.ts';
import { dtmfInfo, dtmfRfc4733 } from './each/dtmf.ts';
import { greeting } from './each/greeting.ts';
import { hold, holdZero } from './each/hold.ts';
import { inviteRetransmit } from './each/invite-retransmit.ts';
import { largeInvite } from './each/large-invite.ts';
import { lateOffer } from './each/late-offer.ts';
import { ptime30 } from './each/ptime-30.ts';
import { refer } from './each/refer.ts';
import { referFail } from './each/refer-fail.ts';
import { referLost } from './each/refer-lost.ts';
import { reinvite, reinviteNoSdp } from './each/reinvite.ts';
import { sdpSsrc } from './each/sdp-ssrc.ts';
import { ssrcChange } from './each/ssrc-change.ts';
import { timer } from './each/timer.ts';

/** In the order in which they are shown. */
export const CASES: readonly Case[] = [
  greeting,
  bye,
  cancel,
  hold,
  holdZero,
  dtmfRfc4733,
  dtmfInfo,
  refer,
  referFail,
  codecPcmu,
  codecPcma,
  codecChange,
  timer,
  ssrcChange,
  reinvite,
  reinviteNoSdp,
  largeInvite,
  inviteRetransmit,
  referLost,
  byeLost,
  compactHeaders,
  sdpSsrc,
  lateOffer,
  ptime30,
];

export function caseNamed(name: string): Case {
  const found = CASES.find((each) => each.name === name);
  if (found) return found;
  throw new InputError(`There is no case "${name}". The cases are ${CASES.map((each) => each.name).join(', ')}.`);
}
