// The phone bench: Turnscope is both the SIP far end of a phone, and wired to its audio.
import { mkdirSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join, resolve } from 'node:path';
import { medianDelays } from '../../calibration/bench/delays.ts';
import { ANSWERING } from '../../calibration/bench/far-end.ts';
import { PhoneCall } from '../../calibration/bench/phone-call.ts';
import { BENCH_FORMAT, type BenchRecord, type PhoneSettings, type Repeat } from '../../calibration/bench/record.ts';
import { timePhone } from '../../calibration/bench/time-phone.ts';
import { type Characterisation, characterise, storedInterfaces } from '../../calibration/device/characterise.ts';
import { CODEC_NAMES, CODECS } from '../../engine/audio/codecs.ts';
import { refuseUsedFolder } from '../../engine/capture/run-writer.ts';
import { CallError, InputError, validated } from '../../engine/errors.ts';
import { findDevice } from '../../engine/lines/device/devices.ts';
import { checkLevels } from '../../engine/lines/device/level-check.ts';
import { credentialsFor } from '../../engine/lines/sip/account.ts';
import { createSipListener } from '../../engine/lines/sip/listener.ts';
import { bareHost, isWildcard, scopeOf } from '../../engine/network/host-address.ts';
import { parseSipUri } from '../../engine/sip/uri.ts';
import { tidy } from '../../engine/statistics.ts';
import { writeWhole } from '../../native/files.ts';
import { PRIVATE_FOLDER } from '../../native/home.ts';
import { converse } from './bench-conversation.ts';
import {
  type BenchEvent,
  type BenchOptions,
  type BenchResult,
  benchOptionsSchema,
  type CheckedBenchOptions,
} from './bench-options.ts';
import type { Job } from './job.ts';

/** A stored drift is allowed for over this long. */
const SECONDS_FOR_A_REPEAT = 10;

function settingsFor(address: string, { listen, sip, callPhone }: CheckedBenchOptions): PhoneSettings {
  const [asked, { host, port = 0, transport = 'udp' }] = [parseSipUri(listen), parseSipUri(address)];
  const own = Object.values(networkInterfaces())
    .flatMap((entries) => entries ?? [])
    .flatMap((entry) => (entry.internal || entry.family !== 'IPv4' ? [] : entry.address));
  return {
    server: isWildcard(bareHost(host)) && own.length > 0 ? own.join(' or ') : host,
    port,
    transport,
    user: sip.user,
    number: asked.user,
    rings: callPhone,
    other_addresses: scopeOf(bareHost(host)) === 'loopback' ? own : undefined,
  };
}

function recordOf(repeats: readonly Repeat[], point: Characterisation, call: PhoneCall, phone?: string): BenchRecord {
  const { setup, uncharacterised, notes, uncertaintyMs } = point;
  const reported = repeats.filter((repeat) => repeat.status === 'reported');
  const totalsMs = reported.map(({ total_ms }) => total_ms);
  return {
    format: BENCH_FORMAT,
    measured_unix_ms: Date.now(),
    phone,
    codec: CODECS[call.codec].sdpName,
    device: setup.output,
    ...medianDelays(reported),
    bound: uncharacterised ? 'upper-bound' : 'estimate',
    uncharacterised,
    notes,
    uncertainty_ms: tidy(uncertaintyMs),
    spread_ms: tidy(Math.max(...totalsMs) - Math.min(...totalsMs)),
    repeats,
  };
}

/** Times markers through a phone each way, and then holds one conversation through it. */
export const bench: Job<BenchOptions, BenchEvent, BenchResult> = async (input, control) => {
  const { signal, progress } = control;
  const options = validated(benchOptionsSchema, input, 'bench');
  const out = options.out && resolve(options.out);
  if (out) refuseUsedFolder(out);
  if (options.sip.user && !(await credentialsFor(options.sip, parseSipUri(options.listen).host))) {
    throw new InputError('With --user, the phone must register with a password. Put one in TURNSCOPE_SIP_PASSWORD.');
  }
  const device = await findDevice(options.name, options.device);
  const point = characterise(device, storedInterfaces(), SECONDS_FOR_A_REPEAT * options.repeats);
  const codecs = options.codec ? ([options.codec] as const) : CODEC_NAMES;
  const listener = await createSipListener(options.listen, codecs, ANSWERING, options.sip);
  const waiting = new AbortController();
  try {
    const phones = await listener.actAsRegistrar();
    progress({ type: 'remark', text: (await checkLevels(point.setup, signal)).remarks.join(' ') });
    progress({ type: 'waiting', ...settingsFor(listener.address, options) });
    let phone: string | undefined;
    phones.registered(waiting.signal).then(
      ({ userAgent, addressOfRecord }) => {
        phone = userAgent ?? addressOfRecord;
        progress({ type: 'registered', phone });
      },
      () => {},
    );
    const call = new PhoneCall();
    const line = await call.connect(options.callPhone ? phones.dial : listener.accept, signal).catch((error) => {
      throw signal.aborted ? new CallError('The bench was stopped before a phone was on the line.') : error;
    });
    try {
      progress({ type: 'connected', codec: CODECS[call.codec].sdpName });
      const repeats: Repeat[] = [];
      const bound = point.uncharacterised ? 'upper-bound' : 'estimate';
      const cutShort = await timePhone(call, line, point, {
        wanted: options.repeats,
        signal,
        timed(repeat) {
          repeats.push(repeat);
          progress({ type: 'repeat', bound, ...repeat });
        },
      });
      const record = recordOf(repeats, point, call, phone);
      if (out) {
        mkdirSync(out, { recursive: true, mode: PRIVATE_FOLDER });
        writeWhole(join(out, 'bench.json'), `${JSON.stringify(record, null, 2)}\n`);
      }
      if (cutShort || signal.aborted || options.turns === 0) return { record, fault: cutShort };
      return { record, ...(await converse(call, line, { ...options, out }, control)) };
    } finally {
      await line.hangUp();
    }
  } finally {
    waiting.abort();
    await listener.close();
  }
};
