// Finds the calls in someone else's pcap or pcapng file.
import { basename } from 'node:path';
import { InputError } from '../../errors.ts';
import { counted } from '../../report/words.ts';
import { blankSecrets } from '../../sip/secrets.ts';
import type { Choices } from '../choices.ts';
import { sha256OfFile } from '../file-bytes.ts';
import { endpointText } from '../pcap/datagrams.ts';
import { codecsOf, type NamedFormat, rtpCallTracks, signalOf } from '../rtp-call.ts';
import { Spool } from '../streams/spool.ts';
import { namesEnd } from './caller.ts';
import { withKeysApplied } from './decrypt.ts';
import { identityOf, type Side } from './dialogs.ts';
import { type CallFacts, callRefusal, type End, type ForeignFile, type SideTracks } from './file.ts';
import { type Leg, legsOf } from './legs.ts';
import { formatsOf, isEncrypted, mediaFaults } from './media.ts';
import { repeatedLegs } from './relays.ts';
import { type Scan, scanCapture } from './scan.ts';
import { storeLeg } from './store-leg.ts';

/** About eight minutes of calls. The rest of a larger capture waits on disk. */
const SPOOL_MEMORY_BYTES = 8 << 20;

const ENDING_NOTES: Record<Scan['ending'], (packets: number) => string[]> = {
  whole: () => [],
  cut: () => ['The capture ends in the middle of a packet. All before that was read.'],
  damaged: (packets) => [`The capture is damaged after packet ${packets}. Nothing after that could be read.`],
};

function endOf(leg: Leg, side: Side): End {
  const { source } = leg[side][0];
  const signalledFrom = leg.messages.find(({ from }) => from === side)?.source;
  const ends = [...leg[side].map((stream) => stream.source), ...(signalledFrom ? [signalledFrom] : [])];
  return {
    label: endpointText(source),
    names: [...new Set(ends.flatMap((end) => [end.address, endpointText(end)]))],
    identity: (leg.dialog && identityOf(leg.dialog, side)) || source.address,
  };
}

function factsOf(leg: Leg, formats: NamedFormat[]): CallFacts {
  const ends: CallFacts['ends'] = [endOf(leg, 'caller'), endOf(leg, 'agent')];
  if (!leg.dialog?.fromItsStart) return { ends, formats };
  const answer = leg.messages.find(
    ({ message }) =>
      message.kind === 'response' && message.method === 'INVITE' && message.status >= 200 && message.status < 300,
  );
  return { ends, formats, basis: 'which sent the INVITE', answered_ns: answer?.atNs };
}

function tracksOf(leg: Leg, formats: readonly NamedFormat[]): Promise<SideTracks> {
  const codecs = codecsOf(formats);
  const [caller, agent] = [leg.caller, leg.agent].map((streams) => streams.map(({ log }) => ({ log, codecs })));
  const signals = leg.messages.map((sip) => signalOf({ ...sip, text: blankSecrets(sip.text) }, sip.from));
  return rtpCallTracks({ caller, agent, signals }, 'other');
}

function nothingFound(path: string, { packets, unknownLinkTypes: [linkType], ending }: Scan): InputError {
  if (linkType !== undefined)
    return new InputError(
      `${path} has link type ${linkType}, which Turnscope cannot read. Capture on Ethernet, loopback or "any".`,
    );
  const why = [
    `${path} holds no call: there is no RTP and no INVITE in its ${counted(packets, 'packet')}.`,
    ...ENDING_NOTES[ending](packets),
  ];
  return new InputError(`${why.join(' ')} Capture both the SIP and the RTP ports.`);
}

async function findCalls(path: string, choices: Choices, spool: Spool, signal?: AbortSignal): Promise<ForeignFile> {
  const [id, scan] = await Promise.all([sha256OfFile(path), scanCapture(path, spool, signal)]);
  const legs = await Promise.all(legsOf(scan).map((leg) => withKeysApplied(leg, spool)));
  if (legs.length === 0) throw nothingFound(path, scan);
  const found = legs.map((leg) => {
    const formats = formatsOf(leg, choices.payload_types);
    const codecs = codecsOf(formats);
    const locked = [...leg.caller, ...leg.agent].some((stream) => isEncrypted(leg, stream, codecs, scan.application));
    return { leg, formats, faults: mediaFaults(leg, formats, locked), load: () => tracksOf(leg, formats) };
  });
  const hasCaller = (leg: Leg): boolean =>
    [endOf(leg, 'caller'), endOf(leg, 'agent')].some((end) => namesEnd(choices.caller, end));
  const repeated = await repeatedLegs(
    found.filter(({ faults }) => faults.length === 0),
    hasCaller,
  );
  const numbered = found.filter((each) => !repeated.has(each)).map((each, index) => ({ ...each, call: index + 1 }));

  const [name, originUnixMs = 0] = [basename(path), scan.originUnixMs];
  const relayed = `${counted(repeated.size, 'further leg')} of calls through a relay or PBX carried the same sound, and did not count again.`;
  return {
    path,
    source: { kind: 'capture', id, name, started_unix_ms: originUnixMs },
    notes: [...ENDING_NOTES[scan.ending](scan.packets), ...(repeated.size > 0 ? [relayed] : [])],
    calls: numbered
      .filter(({ faults }) => faults.length === 0)
      .map(({ call, leg, formats, load }) => ({
        call,
        facts: factsOf(leg, formats),
        load,
        store: (to) => storeLeg(leg, originUnixMs, to),
        captures: async () => [{ uri: name, sha256: id }],
      })),
    refusals: numbered.flatMap(({ call, faults }) =>
      faults.length > 0 ? callRefusal(path, call, faults.join(' ')) : [],
    ),
    close: () => spool.close(),
  };
}

export async function openCapture(path: string, choices: Choices, signal?: AbortSignal): Promise<ForeignFile> {
  const spool = new Spool(SPOOL_MEMORY_BYTES);
  try {
    return await findCalls(path, choices, spool, signal);
  } catch (error) {
    spool.close();
    throw error;
  }
}
