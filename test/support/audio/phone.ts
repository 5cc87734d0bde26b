// baresip as a desk phone, whose handset is a device of the rig.
import { BARESIP_CODECS, type Peer, startBaresip } from '../peers.ts';
import { crossWire, RIG_RATE_HZ, type Rig, withRig } from './rig.ts';

/** On a busy machine its buffers would otherwise grow, and with them the delay under test. */
const ON_TIME = process.getuid?.() === 0 ? ['chrt', '--fifo', '4'] : [];

/** A rig whose device `desk` is wired to the phone's `handset`. */
export function withHandset<Result>(body: (rig: Rig) => Promise<Result>): Promise<Result> {
  return withRig(['desk', 'handset'], (rig) => crossWire(rig, 'desk', 'handset').then(() => body(rig)));
}

export interface PhoneSetup {
  /** The port of the bench, on loopback. */
  readonly port: number;
  /** It dials the bench, in place of waiting to be rung. */
  readonly dials?: boolean;
  readonly password?: string;
}

export function startPhone(rig: Rig, { port, dials, password = 'none' }: PhoneSetup): Promise<Peer> {
  // ALSA's own resampler rounds its periods, which would make the phone play slow.
  const handset = [
    `audio_source alsa,handset`,
    `audio_player alsa,handset`,
    `ausrc_srate ${RIG_RATE_HZ}`,
    `auplay_srate ${RIG_RATE_HZ}`,
  ];
  return startBaresip({
    config: ['module alsa.so', 'module_app menu.so', ...handset],
    accounts: [`<sip:desk@127.0.0.1:${port}>;regint=60;answermode=auto;auth_pass=${password};${BARESIP_CODECS}`],
    args: dials ? ['-e', `/dial sip:100@127.0.0.1:${port}`] : [],
    under: ['env', ...Object.entries(rig.env).map((pair) => pair.join('=')), ...ON_TIME],
  });
}
