// A device call's capture → tracks. Both are timed on the input's sample clock.
import { readFile } from 'node:fs/promises';
import { hasRumble, rumbleFilter } from '../../analysis/rumble.ts';
import { stampOf } from '../../analysis/timeline.ts';
import { readWav } from '../../audio/read-wav.ts';
import { jsonLinesIn } from '../../capture/json-lines.ts';
import type { LineReader, StoredCall } from '../../capture/line-reader.ts';
import { eventsOf } from '../../capture/script.ts';
import type { Track } from '../../capture/track.ts';
import { InputError, validated } from '../../errors.ts';
import { afterMs, afterSamples, durationMs, type Ns, samplesIn } from '../../time.ts';
import { Opening } from './opening.ts';
import { type DeviceSetup, deviceLineSchema } from './options.ts';
import { SETTLE_MS } from './pilot.ts';
import { DEVICE_FILES, stampSchema } from './recording.ts';
import { blockFramesOf } from './stream.ts';

const LASTING_MS = 1000;

/** One opening, heard again from its capture. */
interface Replayed {
  /** Where it starts, on the call's count of blocks. */
  readonly firstBlock: number;
  readonly opening: Opening;
  /** What was known after each block of input. */
  readonly blocks: { readonly originNs: Ns; readonly roundTripSamples: number; readonly ready: boolean }[];
}

async function channelsIn(path: string | undefined): Promise<readonly Int16Array[]> {
  const bytes = path === undefined ? new Uint8Array() : await readFile(path);
  return path && bytes.length > 0 ? readWav(bytes, path).channels : [new Int16Array()];
}

async function replay(path: string | undefined, setup: DeviceSetup, heard: readonly Int16Array[]): Promise<Replayed[]> {
  const blockFrames = blockFramesOf(setup);
  const openings: Replayed[] = [];
  for await (const stamp of path ? jsonLinesIn(path, stampSchema) : []) {
    const current = openings.at(-1);
    const at = current ? current.firstBlock * blockFrames + current.opening.length : 0;
    if (stamp.type === 'opened' ? stamp.sample < at || stamp.sample % blockFrames !== 0 : !current) {
      throw new InputError(`${path} does not fit the call's audio. Restore it from a copy.`);
    }
    // The stamps can be ahead of the audio while the call goes on, and after a crash.
    if ((stamp.type === 'opened' ? stamp.sample : at + blockFrames) > heard[0].length && stamp.type !== 'fault') break;
    if (stamp.type === 'opened') {
      openings.push({ firstBlock: stamp.sample / blockFrames, opening: new Opening(setup), blocks: [] });
    } else if (stamp.type === 'fault') current?.opening.fault(stamp.reason);
    else if (current) {
      const { opening, blocks } = current;
      opening.hear(blockFrames, heard[1]?.subarray(at, at + blockFrames), stamp.at_ns);
      blocks.push({ originNs: opening.originNs, roundTripSamples: opening.roundTripSamples, ready: opening.ready });
    }
  }
  return openings.filter(({ blocks }) => blocks.length > 0);
}

/**
 * When each block of an opening came in, and when each went out. The sample clock is set by the host's as each turn
 * starts and then runs free, so a figure is a count of samples, and a long call still lines up with its events.
 */
function stampsOf({ blocks }: Replayed, outputBlocks: number, turnBlocks: readonly number[], setup: DeviceSetup) {
  const blockFrames = blockFramesOf(setup);
  const firstReady = Math.max(
    0,
    blocks.findIndex(({ ready }) => ready),
  );
  const known = (block: number) => blocks[Math.min(blocks.length - 1, Math.max(firstReady, block))];
  const returnsAt = (block: number): number => {
    const roughly = block + Math.ceil(known(block).roundTripSamples / blockFrames);
    return block * blockFrames + known(roughly).roundTripSamples;
  };
  const anchors = turnBlocks.map((block) => Math.floor(returnsAt(block) / blockFrames));
  const instantOf = (sample: number): Ns => {
    const anchor = anchors.findLast((block) => block * blockFrames <= sample) ?? 0;
    return afterSamples(known(anchor).originNs, sample, setup.sample_rate_hz);
  };
  return {
    heardNs: blocks.map((_, block) => instantOf(block * blockFrames)),
    sentNs: Array.from({ length: outputBlocks }, (_, block) => afterMs(instantOf(returnsAt(block)), setup.beyond_ms)),
  };
}

/** `stamps` has an entry for each block that the track carries, by the block's number. */
function trackOf(samples: Int16Array, stamps: ReadonlyMap<number, Ns>, setup: DeviceSetup): Track {
  const blockFrames = blockFramesOf(setup);
  const firstSample = Int32Array.from(stamps.keys(), (block) => block * blockFrames);
  const stampNs = Float64Array.from(stamps.values());
  return {
    sampleRateHz: setup.sample_rate_hz,
    samples: samples.slice(0, stamps.size > 0 ? firstSample[stamps.size - 1] + blockFrames : 0),
    frames: {
      firstSample,
      sampleCount: new Int32Array(stamps.size).fill(blockFrames),
      stampNs,
      kernelNs: new Float64Array(stamps.size).fill(Number.NaN),
      dueNs: stampNs,
      lostBefore: new Int32Array(stamps.size),
      segment: new Int32Array(stamps.size),
    },
  };
}

/** The start of the turn that was under way at an instant, or else the instant. */
function backToTurnStart(instant: Ns, caller: Track, blockFrames: number, events: StoredCall['events']): Ns {
  const startNs = ({ start }: { start: { frame: number } }): Ns => stampOf(caller, start.frame * blockFrames);
  const latest = eventsOf(events, 'turn_start').findLast((event) => startNs(event) <= instant);
  const over = eventsOf(events, 'turn_end').some(({ turn, at_ns }) => turn === latest?.turn && at_ns < instant);
  return latest && !over ? startNs(latest) : instant;
}

/** The start of the first opening that lasted. The silence that stands in for lost input says nothing of its noise. */
function firstWholeStretch(heard: Int16Array, openings: readonly Replayed[], setup: DeviceSetup): Int16Array {
  const stretches = openings.map(({ firstBlock, opening }) =>
    heard.subarray(firstBlock * blockFramesOf(setup)).subarray(0, opening.glitch?.fromSample ?? opening.length),
  );
  return stretches.find(({ length }) => durationMs(length, setup.sample_rate_hz) >= LASTING_MS) ?? heard;
}

export const readDeviceLine: LineReader = async ({ manifest, events, file }) => {
  const setup = validated(deviceLineSchema, manifest.line, 'run.json, line');
  const [rateHz, blockFrames] = [setup.sample_rate_hz, blockFramesOf(setup)];
  const [sent] = await channelsIn(file(DEVICE_FILES.sent));
  const heard = await channelsIn(file(DEVICE_FILES.heard));
  const openings = await replay(file(DEVICE_FILES.stamps), setup, heard);
  const turnBlocks = eventsOf(events, 'turn_start').map(({ start }) => start.frame);
  const endedInTurn = turnBlocks.length > eventsOf(events, 'turn_end').length;

  const [sentStamps, heardStamps] = [new Map<number, Ns>(), new Map<number, Ns>()];
  for (const [index, replayed] of openings.entries()) {
    const { firstBlock, opening } = replayed;
    const next = openings.at(index + 1)?.firstBlock;
    // What a call that broke off heard last was never checked, and what it had queued never left.
    const heardLength = next === undefined && endedInTurn && !opening.glitch ? opening.checked : opening.length;
    const leftBlock = next ?? firstBlock + Math.floor((opening.length - opening.roundTripSamples) / blockFrames);
    const sentTo = Math.min(leftBlock, Math.floor(sent.length / blockFrames));
    const turns = turnBlocks.filter((block) => block >= firstBlock && block < sentTo).map((at) => at - firstBlock);
    const { heardNs, sentNs } = stampsOf(replayed, Math.max(0, sentTo - firstBlock), turns, setup);
    while (sentStamps.size < Math.min(firstBlock, sentTo)) sentStamps.set(sentStamps.size, sentNs[0] ?? heardNs[0]);
    for (const stampNs of sentNs) sentStamps.set(sentStamps.size, stampNs);
    for (let block = 0; (block + 1) * blockFrames <= heardLength; block++)
      heardStamps.set(firstBlock + block, heardNs[block]);
  }
  const [caller, agent] = [trackOf(sent, sentStamps, setup), trackOf(heard[0], heardStamps, setup)];
  if (hasRumble({ sampleRateHz: rateHz, samples: firstWholeStretch(agent.samples, openings, setup) }))
    rumbleFilter(rateHz)(agent.samples);

  const glitches = openings.flatMap(({ firstBlock, opening: { glitch } }, index) => {
    if (!glitch) return [];
    const next = openings.at(index + 1);
    const fromNs = stampOf(agent, firstBlock * blockFrames + glitch.fromSample);
    const toNs = next ? stampOf(agent, next.firstBlock * blockFrames + samplesIn(SETTLE_MS, rateHz)) : Infinity;
    // Even past the onset, a glitch would spoil the turn's other figures.
    return { fromNs: backToTurnStart(fromNs, caller, blockFrames, events), toNs: toNs as Ns };
  });
  for (const { firstBlock, opening } of openings) {
    const at = (sample: number): Ns => stampOf(agent, firstBlock * blockFrames + sample);
    glitches.push(...opening.pauses.map((sample) => ({ fromNs: at(sample), toNs: at(sample + blockFrames) })));
  }
  const framePeriodMs = durationMs(blockFrames, rateHz);
  return { caller, agent, playedOut: true, codec: 'L16', framePeriodMs, codecDelayMs: 0, glitches, signals: [] };
};
