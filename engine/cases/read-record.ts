import { listenTo } from '../analysis/listen.ts';
import { findResponse } from '../analysis/onset.ts';
import { planOf } from '../analysis/plan.ts';
import { STANDARD_SETTINGS } from '../analysis/settings.ts';
import { findTalk } from '../analysis/talk.ts';
import { stampOf } from '../analysis/timeline.ts';
import type { CallEvent } from '../capture/events.ts';
import { callFile } from '../capture/manifest.ts';
import { type CaptureListener, readCapture } from '../capture/pcap/read-capture.ts';
import { DIRECTION } from '../capture/pcapng.ts';
import { fileIn, textIn } from '../capture/run-folder.ts';
import type { Run } from '../capture/run-reader.ts';
import { eventsOf } from '../capture/script.ts';
import type { CallTracks } from '../capture/track.ts';
import { FATE_LOG_EXTENSION, fatesIn } from '../network/fate-log.ts';
import { blankHeader, readRtp } from '../rtp/packet.ts';
import { labelOf } from '../sip/message.ts';
import { afterMs, type Ns } from '../time.ts';
import type { CaseRecord, Moment, Question, RtpPacket, Side, SipPacket } from './record.ts';

const sideOf = (direction: number): Side => (direction === DIRECTION.sent ? 'caller' : 'agent');
const inTimeOrder = (one: Moment, other: Moment): number => one.atNs - other.atNs;

async function readPackets({ folder, manifest }: Run, call: number): Promise<Pick<CaseRecord, 'sip' | 'rtp'>> {
  const sip: SipPacket[] = [];
  const rtp: Record<Side, RtpPacket[]> = { caller: [], agent: [] };
  const header = blankHeader();
  const listener: CaptureListener = {
    sip({ atNs, packet, direction, transport, message }) {
      const label = message.kind === 'request' ? labelOf(message) : `${message.status} to ${message.method}`;
      sip.push({ atNs, packet, label, from: sideOf(direction), transport, message });
    },
    rtp({ bytes, start, end, record: { atNs, number: packet, direction } }) {
      if (!readRtp(header, bytes, start, end)) return;
      const { ssrc, payloadType, payloadStart, payloadEnd } = header;
      const [from, payloadBytes] = [sideOf(direction), payloadEnd - payloadStart];
      // An empty packet only keeps a NAT open (RFC 6263).
      if (payloadBytes > 0) rtp[from].push({ atNs, packet, label: 'RTP', from, ssrc, payloadType, payloadBytes });
    },
  };
  const path = fileIn(folder, callFile(call, 'pcapng'));
  if (path) await readCapture(path, listener, { originUnixMs: manifest.started_unix_ms });
  for (const packets of [sip, rtp.caller, rtp.agent]) packets.sort(inTimeOrder);
  return { sip, rtp };
}

function listen(tracks: CallTracks, endedNs: Ns): Pick<CaseRecord, 'speech' | 'questions'> {
  const { caller, agent } = tracks;
  const { heard, echoes, turns } = planOf(tracks, STANDARD_SETTINGS);
  const questions = turns
    .filter(({ finished }) => finished)
    .map((turn): Question => {
      const line = listenTo(agent, heard, turn, STANDARD_SETTINGS);
      const { onsets, earlierEnd = Number.NEGATIVE_INFINITY } = findResponse(line, STANDARD_SETTINGS);
      return {
        startNs: stampOf(caller, turn.question.startSample),
        endNs: turn.question.t0Ns,
        replyNs: onsets.headline === null ? undefined : stampOf(agent, onsets.headline),
        echoed: echoes.some(({ reach }) => reach.to > line.question.from && reach.from < line.endSample),
        talkedOver: earlierEnd > line.question.to,
        listenedUntilNs: turn.endNs ?? endedNs,
      };
    });
  const { stretches } = findTalk(
    { track: agent, heard, call: { from: 0, to: agent.samples.length } },
    STANDARD_SETTINGS,
  );
  const speech = stretches.map(({ from, to }) => ({ startNs: stampOf(agent, from), endNs: stampOf(agent, to - 1) }));
  return { questions, speech };
}

/** `events` are those of a call that has ended. */
export async function readRecord(run: Run, tracks: CallTracks, events: readonly CallEvent[]): Promise<CaseRecord> {
  const { sip, rtp } = await readPackets(run, tracks.call);
  const [{ at_ns: endedNs }] = eventsOf(events, 'ended');
  const [control] = eventsOf(events, 'control');
  const ownIds = new Set(
    sip.filter(({ atNs }) => !control || atNs < control.at_ns).map(({ message }) => message.callId),
  );
  const isOwn = ({ message }: SipPacket): boolean => ownIds.has(message.callId);
  return {
    sip: sip.filter(isOwn),
    rtp,
    ...listen(tracks, endedNs),
    control: control && { reason: control.reason, sip: sip.filter((packet) => !isOwn(packet)) },
    stalls: eventsOf(events, 'stall').map(({ at_ns, duration_ms }) => ({
      startNs: afterMs(at_ns, -duration_ms),
      endNs: at_ns,
    })),
    fates: fatesIn(textIn(run.folder, callFile(tracks.call, FATE_LOG_EXTENSION)) ?? ''),
    endedNs,
    failure: tracks.failure,
  };
}
