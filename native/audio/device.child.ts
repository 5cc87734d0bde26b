// Holds an audio device in a process of its own, so that a driver's crash or its prints touch nothing else.
import { hostNow } from '../clock.ts';
import { favourThreadsOf } from '../priority.ts';
import { type AddonStream, loadPortAudio, type PortAudio } from './portaudio.ts';
import type { FromDevice, StreamSettings, ToDevice } from './protocol.ts';

/** A full queue would block the driver's callback, and lose samples. */
const QUEUE_ENTRIES = 100_000;
const CLOSE_WITHIN_MS = 2000;

let stream: AddonStream | undefined;
let writing: Promise<unknown> = Promise.resolve();
let closing = false;

function send(message: FromDevice): void {
  if (process.connected !== false) process.send?.(message);
}

function complain(reason: string | undefined): void {
  if (reason) send({ type: 'fault', reason: reason.replace('portAudio status - ', '').trim() });
}

/** One at a time, since the addon's threads would otherwise put blocks out of order. */
function write(frames: Int16Array): void {
  writing = writing
    .then(() => stream?.write(Buffer.from(frames.buffer, frames.byteOffset, frames.byteLength)))
    .then(complain);
}

function create(portAudio: PortAudio, settings: StreamSettings): AddonStream {
  const side = (name: string, channelCount: number, most: 'maxInputChannels' | 'maxOutputChannels'): object => {
    // A number that is out of range would silently open the default device.
    const device = portAudio
      .getDevices()
      .find((one) => one.name === name && one.hostAPIName === settings.hostApi && one[most] > 0);
    if (!device) throw new Error(`${name} is no longer there`);
    return {
      deviceId: device.id,
      channelCount,
      sampleRate: settings.sampleRateHz,
      sampleFormat: 16,
      framesPerBuffer: settings.bufferFrames,
      maxQueue: QUEUE_ENTRIES,
      closeOnError: true,
    };
  };
  return portAudio.create({
    inOptions: side(settings.input, settings.inputChannels, 'maxInputChannels'),
    outOptions: side(settings.output, settings.outputChannels, 'maxOutputChannels'),
  });
}

async function run(portAudio: PortAudio, settings: StreamSettings, queued: readonly Int16Array[]): Promise<void> {
  stream = create(portAudio, settings);
  queued.forEach(write);
  await writing;
  if (closing) return;
  favourThreadsOf(() => stream?.start());
  const blockSamples = settings.blockFrames * settings.inputChannels;
  for (;;) {
    const { err, buf, finished } = await stream.read(2 * blockSamples);
    const atNs = hostNow();
    if (closing || finished) return;
    complain(err);
    // A complaint takes the place of its block, which silence then stands for.
    const frames = new Int16Array(blockSamples);
    buf?.copy(new Uint8Array(frames.buffer));
    send({ type: 'input', frames, atNs });
  }
}

/** A sound server can stall for seconds on a client that leaves with its stream open. */
async function close(): Promise<void> {
  if (closing) return;
  closing = true;
  // A plain exit would wait for the addon's threads, which a dead device never lets go.
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), CLOSE_WITHIN_MS);
  await writing;
  await stream?.quit('ABORT');
  process.exit();
}

async function serve(request: ToDevice & { type: 'list' | 'open' }): Promise<void> {
  let portAudio: PortAudio | undefined;
  try {
    portAudio = loadPortAudio();
    if (request.type === 'list') send({ type: 'devices', devices: portAudio.describeDevices(request.withRates) });
    else await run(portAudio, request.settings, request.queued);
  } catch (error) {
    send({
      type: 'failed',
      cause: portAudio ? 'device' : 'no-driver',
      reason: (error as Error).message.split('\n')[0],
    });
  }
}

process.on('disconnect', close);
process.on('SIGTERM', close);
process.on('message', (message: ToDevice) => {
  if (message.type === 'close') void close();
  else if (message.type === 'output') write(message.frames);
  else void serve(message);
});
