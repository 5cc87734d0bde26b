// The two directions of an RTP call become its tracks.
import { type Codec, codecNamed } from '../audio/codecs.ts';
import { InputError } from '../errors.ts';
import { RoundTrips } from '../rtp/rtcp.ts';
import { labelOf } from '../sip/message.ts';
import type { LineTracks, StoredCall } from './line-reader.ts';
import { readCapture } from './pcap/read-capture.ts';
import type { CapturedSip } from './pcap/sip-messages.ts';
import { DIRECTION } from './pcapng.ts';
import { eventsOf } from './script.ts';
import type { LoadedCall } from './source.ts';
import { undoClockSteps } from './streams/clock-steps.ts';
import { PacketLog } from './streams/packet-log.ts';
import { Packets, type Part } from './streams/packets.ts';
import { codecLabel, commonRateHz, rtpTrack } from './streams/rtp-track.ts';
import type { Signal } from './track.ts';

export interface RtpCall {
  readonly caller: readonly Part[];
  readonly agent: readonly Part[];
  readonly signals: readonly Signal[];
  /** The median of those that RTCP gave. */
  readonly roundTripMs?: number;
}

export interface NamedFormat {
  readonly payload_type: number;
  readonly codec: string;
}

/** Of the formats, those that Turnscope decodes. */
export function codecsOf(formats: readonly NamedFormat[]): Map<number, Codec> {
  const codecs = new Map<number, Codec>();
  for (const { payload_type, codec: name } of formats) {
    const codec = codecNamed(name);
    if (codec) codecs.set(payload_type, codec);
  }
  return codecs;
}

export function signalOf({ atNs, message, text }: CapturedSip, from: Signal['from']): Signal {
  return { atNs, from, label: labelOf(message), text };
}

/** `callerIs` is `own` where Turnscope was the caller, so that t0 comes from the uncoded stimulus. */
export async function rtpCallTracks(
  call: RtpCall,
  callerIs: 'own' | 'other',
): Promise<LineTracks & Pick<LoadedCall, 'notes'>> {
  const [sent, received] = [new Packets(call.caller), new Packets(call.agent)];
  const stepsMs = callerIs === 'other' ? undoClockSteps(sent, received) : [];
  const codecs = [...sent.codecs, ...received.codecs];
  const rateHz = commonRateHz(codecs);
  const caller = await rtpTrack(sent, callerIs, rateHz);
  const agent = await rtpTrack(received, 'other', rateHz);
  const mixed = new Set(codecs).size > 1;
  return {
    caller: caller.track,
    agent: agent.track,
    playedOut: false,
    codec: codecLabel(codecs),
    framePeriodMs: caller.framePeriodMs || agent.framePeriodMs,
    codecDelayMs: callerIs === 'own' && !mixed ? (codecs[0]?.delayMs ?? 0) : 0,
    signals: call.signals,
    notes: stepsMs.map(
      (ms) => `The capture's clock was stepped by ${Math.round(ms)} ms during a call. The step was taken out.`,
    ),
    record: { rtcp_round_trip_ms: call.roundTripMs },
    ...(callerIs === 'own' && mixed && { codecOfFrame: caller.codecAt }),
  };
}

/** Reads a capture that Turnscope wrote. It holds one call, and marks what the caller sent. */
export async function readOwnCapture(
  path: string | undefined,
  originUnixMs: number,
  formats: readonly NamedFormat[],
  isStray?: (sourcePort: number, atNs: number) => boolean,
): Promise<RtpCall> {
  const [sent, received] = [new PacketLog(), new PacketLog()];
  const signals: Signal[] = [];
  const roundTrips = new RoundTrips();
  const summary =
    path &&
    (await readCapture(
      path,
      {
        rtp({ bytes, start, end, record, sourcePort }) {
          const log = record.direction === DIRECTION.sent ? sent : received;
          if (log === sent || !isStray?.(sourcePort, record.atNs))
            log.add(bytes, start, end, record.atNs, record.kernelNs);
        },
        rtcp: ({ bytes, start, end, record }) =>
          roundTrips[record.direction === DIRECTION.sent ? 'sent' : 'received'](
            bytes.subarray(start, end),
            record.atNs,
          ),
        sip: (sip) => signals.push(signalOf(sip, sip.direction === DIRECTION.sent ? 'caller' : 'agent')),
      },
      { originUnixMs },
    ));
  if (summary && summary.ending === 'damaged') {
    throw new InputError(`${path} is damaged after packet ${summary.packets}. Restore it from a copy.`);
  }
  const codecs = codecsOf(formats);
  signals.sort((one, other) => one.atNs - other.atNs);
  return {
    caller: [{ log: sent, codecs }],
    agent: [{ log: received, codecs }],
    signals,
    roundTripMs: roundTrips.medianMs,
  };
}

/** A live line records media only from the source that it latched onto, and says if that proved to be a stray. */
export async function readRtpLine({ manifest, events, file }: StoredCall): Promise<LineTracks> {
  const formats = eventsOf(events, 'media').flatMap((media) => media.formats);
  const latches = eventsOf(events, 'latched');
  const isStray = (port: number, atNs: number): boolean =>
    latches.some(({ stray_port, at_ns }) => stray_port === port && atNs < at_ns);
  return rtpCallTracks(await readOwnCapture(file('pcapng'), manifest.started_unix_ms, formats, isStray), 'own');
}
