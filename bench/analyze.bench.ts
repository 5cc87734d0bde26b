// Captures and recordings of synthetic speech, from the file to the whole report, beside tshark's list of streams.
import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { joinSamples } from '../engine/audio/audio.ts';
import { encodeWav } from '../engine/audio/wav.ts';
import { isReported, type Report } from '../engine/report/schema.ts';
import { percentile } from '../engine/statistics.ts';
import { hostNow } from '../native/clock.ts';
import { homePath } from '../native/home.ts';
import { conversation } from '../test/support/conversation.ts';
import { captureHeader, captureRecords } from '../test/support/pcap.ts';
import { packetsOf, rtpOf } from '../test/support/wire-call.ts';
import { turnscope } from './cli.ts';
import { report } from './row.ts';

const CALL_MS = 180_000;
const CALLS_PER_HOUR = 3_600_000 / CALL_MS;
const CALLS_AT_ONCE = 4;
/** The noise hides the last of each question's decay. */
const RIGHT_WITHIN_MS = 15;

const narrow = await conversation(CALL_MS, 8000);
const [asked, answered] = [await rtpOf(narrow.caller, { ssrc: 1 }), await rtpOf(narrow.agent, { ssrc: 2 })];

function hourOfCalls(): Buffer {
  const rounds = Array.from({ length: CALLS_PER_HOUR / CALLS_AT_ONCE }, (_, round) => {
    const calls = Array.from({ length: CALLS_AT_ONCE }, (_, line) => {
      const call = round * CALLS_AT_ONCE + line;
      return packetsOf({
        callId: `call-${call}`,
        atMs: round * (CALL_MS + 10_000) + line * 2003,
        caller: { host: `192.0.2.${10 + line}`, port: 20_000 + 2 * call, packets: asked },
        agent: { host: '198.51.100.1', port: 30_000 + 2 * call, packets: answered },
      });
    });
    return captureRecords(calls.flat());
  });
  return Buffer.concat(rounds);
}

/** Makes the records an hour later, where they lie. Each starts with its second, and has its length at byte 8. */
function postpone(records: Buffer): void {
  for (let at = 0; at < records.length; at += 16 + records.readUInt32LE(at + 8))
    records.writeUInt32LE(records.readUInt32LE(at) + 3600, at);
}

async function analysed(path: string, hours: number, waitsMs: readonly number[], runs: number) {
  const all = [];
  for (let run = 0; run < runs; run++) all.push(await turnscope(['analyze', path, '--json']));
  const turns = all[0].lines.flatMap((line) => (JSON.parse(line) as Report).measurements).filter(isReported);
  const right = turns.filter(
    ({ figure }, index) => Math.abs(figure.ingress_ms - waitsMs[index % waitsMs.length]) < RIGHT_WITHIN_MS,
  ).length;
  const count = hours * CALLS_PER_HOUR * waitsMs.length;
  const wallS = percentile(
    all.map((run) => run.wallS),
    50,
  );
  const peakMb = Math.max(...all.map((run) => run.peakMb));
  return {
    wallS,
    peakMb,
    allRight: right === count,
    size: `${Math.round(statSync(path).size / 1e6)} MB`,
    figure: `${wallS.toFixed(2)} s, ${Math.round(peakMb)} MB, ${right} of ${count} turns right`,
  };
}

function secondsOf(program: string, args: readonly string[], runs: number): number {
  const times = Array.from({ length: runs }, () => {
    const startNs = hostNow();
    execFileSync(program, args, { stdio: 'ignore' });
    return (hostNow() - startNs) / 1e9;
  });
  return percentile(times, 50);
}

const capture = homePath('calls.pcap');
const records = hourOfCalls();
writeFileSync(capture, Buffer.concat([captureHeader(), records]));
const hour = await analysed(capture, 1, narrow.waitsMs, 5);
const tsharkS = secondsOf('tshark', ['-r', capture, '-q', '-z', 'rtp,streams'], 3);
report({
  measure: `analyze a capture with an hour of G.711 calls (${hour.size}), median of 5`,
  goal: "half of tshark's time",
  figure: hour.figure,
  baseline: `tshark -q -z rtp,streams, which only lists them: ${tsharkS.toFixed(2)} s`,
  met: hour.allRight && hour.wallS <= tsharkS / 2,
});

for (let more = 1; more < 10; more++) {
  postpone(records);
  appendFileSync(capture, records);
}
const ten = await analysed(capture, 10, narrow.waitsMs, 1);
rmSync(capture);
report({
  measure: `analyze a capture with ten hours (${ten.size})`,
  goal: 'at most ten times as long, under 300 MB',
  figure: ten.figure,
  baseline: `ten times one hour: ${(10 * hour.wallS).toFixed(2)} s`,
  met: ten.allRight && ten.wallS <= 10 * hour.wallS && ten.peakMb < 300,
});

const wide = await conversation(CALL_MS, 16_000);
const recording = homePath('call.wav');
const channels = [wide.caller, wide.agent].map(({ samples }) => joinSamples(new Array(CALLS_PER_HOUR).fill(samples)));
writeFileSync(recording, encodeWav(channels, 16_000));
const wav = await analysed(recording, 1, wide.waitsMs, 5);
report({
  measure: `analyze an hour of two-channel 16 kHz WAV (${wav.size}), median of 5`,
  goal: 'under 1 s',
  figure: wav.figure,
  baseline: `sha256sum alone, which is part of the job: ${secondsOf('sha256sum', [recording], 1).toFixed(2)} s`,
  met: wav.allRight && wav.wallS < 1,
});
