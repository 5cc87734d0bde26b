// Makes stimuli/ from the lines below. It needs Flite, Festival with its HTS voice, and SoX.
// Each sound is cut to start and end on a loud sample, so its first and last samples are its annotation,
// and a capture of a call finds the same boundaries as the call itself.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const RATE_HZ = 16_000;
const MS = RATE_HZ / 1000;
const LEVEL = 0.1 * 32_768;
const PEAK = 26_000;
/** One such sample lifts a 2 ms window over the strictest threshold, at 8 kHz and at 48 kHz. */
const LOUD_SAMPLE = 1400;
/** The RMS of −42 dBov. Anything under it in the telephone band counts as a pause. */
const QUIET = 260;
const LONGEST_PAUSE_MS = 60;

/** Kind, id, voice, text. Texts start and end on voiced sounds, which survive the cut, and no two start alike. */
const LINES = [
  ['question', 'help-with', 'hts', 'What can you help me with today?'],
  ['question', 'who-is-this', 'rms', 'Who am I speaking to right now?'],
  ['question', 'how-it-works', 'awb', 'How does all of this usually go?'],
  ['question', 'tell-me-more', 'hts', 'Would you tell me a little more?'],
  ['question', 'open-tomorrow', 'rms', 'Are you available tomorrow?'],
  ['question', 'where-to-begin', 'awb', 'Where would you like me to begin?'],
  ['question', 'need-from-me', 'hts', 'Do you need anything from me?'],
  ['question', 'call-again', 'rms', 'When is a good time to call again?'],
  ['question', 'should-know', 'awb', 'Is there anything I should know?'],
  ['question', 'example', 'hts', 'May I have a quick example?'],
  ['question', 'what-you-do', 'rms', 'Will you explain what you do?'],
  ['question', 'your-name', 'awb', 'And could you tell me your name?'],
  ['probe', 'probe', 'rms', 'Are you there?'],
  ['transfer', 'transfer', 'rms', 'I would like you to transfer me to a human.'],
  ['interruption', 'wait', 'rms', 'Wait a moment and let me ask you something.'],
  ['interruption', 'not-that', 'hts', 'No that is not what I mean.'],
  ['interruption', 'other-question', 'awb', 'Actually I have another question.'],
  ['backchannel', 'yeah', 'rms', 'Yeah.'],
  ['backchannel', 'okay', 'hts', 'Okay.'],
  ['backchannel', 'i-see', 'awb', 'I see.'],
  ['cough', 'cough', 'noise'],
  ['greeting', 'greeting', 'slt', 'Hello and how may I help you today?'],
  ['answer', 'answer', 'slt', 'I am the reference agent and I answer on time.'],
  ['short-answer', 'short-answer', 'slt', 'I am here now.'],
  [
    'long-answer',
    'long-answer',
    'slt',
    'Let me walk you through all of it from the very beginning so that you know where we are and what we will do ' +
      'and then you may ask me anything you like along the way.',
  ],
  ['filler', 'filler', 'slt', 'Well.'],
  ['holding', 'holding', 'slt', 'One moment while I look that up for you.'],
];

const work = mkdtempSync(join(tmpdir(), 'turnscope-stimuli-'));
const RAW = ['-t', 's16', '-c', '1', '-r', String(RATE_HZ)];
const sox = (args, input) => execFileSync('sox', ['-D', '-V1', ...args], { input });
const samplesOf = (bytes) => new Int16Array(Uint8Array.from(bytes).buffer);
const bytesOf = (samples) => Buffer.from(Int16Array.from(samples).buffer);
const rms = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
const telephoneBand = (samples) => samplesOf(sox([...RAW, '-', ...RAW, '-', 'sinc', '-3400'], bytesOf(samples)));

function speak(voice, text) {
  const file = join(work, 'speech.wav');
  if (voice === 'hts')
    execFileSync('text2wave', ['-eval', '(voice_cmu_us_slt_arctic_hts)', '-o', file], { input: text });
  else execFileSync('flite', ['-voice', voice, '-t', text, '-o', file]);
  return samplesOf(sox([file, ...RAW, '-', 'gain', '-3', 'highpass', '80']));
}

/** Two bursts of breath through the throat's resonances. */
function cough() {
  const burst = (seconds) => {
    const shape = ['fade', 't', '0.005', seconds, String(seconds * 0.9), 'pad', '0', '0.02'];
    const throat = ['gain', '-15', 'equalizer', '500', '2q', '12', 'equalizer', '1500', '2q', '9', 'highpass', '200'];
    return samplesOf(sox(['-R', '-n', ...RAW, '-', 'synth', seconds, 'pinknoise', ...throat, ...shape]));
  };
  return Int16Array.from([...burst('0.22'), ...burst('0.3')]);
}

function levelled(samples) {
  const speech = samples.filter((sample) => Math.abs(sample) > 30);
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const gain = Math.min(LEVEL / rms(speech), PEAK / peak);
  return samples.map((sample) => Math.round(sample * gain));
}

/** Takes the middle out of each long pause, so that none reads as the end of speech or as a gap in an answer. */
function tightened(samples) {
  const band = telephoneBand(samples);
  const block = 5 * MS;
  const loud = Array.from(
    { length: Math.floor(samples.length / block) },
    (_, index) => rms(band.subarray(index * block, (index + 1) * block)) > QUIET,
  );
  const reach = LONGEST_PAUSE_MS / 5 / 2;
  const nearSpeech = loud.map((_, index) => loud.slice(Math.max(0, index - reach), index + reach + 1).includes(true));
  return samples.filter((_, index) => nearSpeech[Math.floor(index / block)]);
}

/** The first sample from one end that is loud, with 40 ms of unbroken speech inward of it. Even ones also exist at 8 kHz. */
function loudEdge(samples, from, inward) {
  const band = telephoneBand(samples);
  const sustained = (edge) => {
    for (let offset = 0; offset < 40 * MS; offset += 4) {
      const ends = [edge + inward * offset, edge + inward * (offset + 2 * MS)];
      if (!(rms(band.subarray(Math.min(...ends), Math.max(...ends))) > QUIET)) return false;
    }
    return true;
  };
  for (let edge = from - (from % 2); edge >= 0 && edge < samples.length; edge += 2 * inward) {
    if (Math.min(Math.abs(samples[edge]), Math.abs(band[edge])) >= LOUD_SAMPLE && sustained(edge)) return edge;
  }
  throw new Error('The sound has no loud sample.');
}

function make([kind, id, voice, text]) {
  const whole = tightened(levelled(voice === 'noise' ? cough() : speak(voice, text)));
  const samples = whole.subarray(loudEdge(whole, 0, 1), loudEdge(whole, whole.length - 1, -1) + 1);
  const file = `${id}.wav`;
  sox([...RAW, '-', join('stimuli', file)], bytesOf(samples));
  console.log(
    `${id}: ${(samples.length / RATE_HZ).toFixed(2)} s, ${((whole.length - samples.length) / MS).toFixed(0)} ms cut`,
  );
  return {
    kind,
    voice: { hts: 'Festival HTS slt', noise: 'SoX noise' }[voice] ?? `Flite ${voice}`,
    id,
    sha256: createHash('sha256')
      .update(readFileSync(join('stimuli', file)))
      .digest('hex'),
    file,
    text,
    sample_rate_hz: RATE_HZ,
    sample_count: samples.length,
    speech_start_sample: 0,
    speech_end_sample: samples.length - 1,
    moved: false,
  };
}

try {
  mkdirSync('stimuli', { recursive: true });
  const index = { format: 'turnscope-stimuli/1', stimuli: LINES.map(make) };
  writeFileSync('stimuli/index.json', `${JSON.stringify(index, null, 2)}\n`);
} finally {
  rmSync(work, { recursive: true });
}
