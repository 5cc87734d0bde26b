// Makes test/fixtures/stored-VERSION.zip: a small home folder of this version, which every later one must open.
// Run it once for each release, with `npm run make:stored`. It needs what the audio tests need, and a quiet machine.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { INSTRUMENT } from '../engine/instrument.ts';
import { filesUnder } from '../engine/report/bundle/contents.ts';
import { prefer } from '../main/desktop/preferences.ts';
import { setRetention } from '../main/jobs/library.ts';
import { saveNotes } from '../main/library/notes.ts';
import { saveTarget } from '../main/library/targets.ts';
import { crossWire, withRig } from '../test/support/audio/rig.ts';
import { start, withResponder } from '../test/support/cli.ts';

const TRIES = 6;
const BRIEF = ['--stimulus', 'probe', '--patience', 0, '--greeting-wait', 200];
const REFERENCE = ['--reference-channel', 2];
const ANSWER = ['--answer', 'short-answer', '--delay', 457];
const home = mkdtempSync(join(tmpdir(), 'turnscope-stored-'));
const runFolder = (name) => join(home, 'runs', name);
Object.assign(process.env, { TURNSCOPE_HOME: home, TURNSCOPE_SIGNING_KEY: '', CI: '' });

async function turnscope(args, env) {
  const { code, stderr } = await start(args, env).done;
  if (code !== 0) throw new Error(`turnscope ${args.join(' ')}: ${stderr}`);
}

/** A stall of the host discards a turn, so a run is made again until it is whole. */
async function makeRun(name, args, bound, env) {
  for (let tried = 0; tried < TRIES; tried++) {
    rmSync(runFolder(name), { recursive: true, force: true });
    const { code, json, stderr } = await start([...args, '--out', runFolder(name), '--json'], env).done;
    if (code === 0 && (!bound || (json[0].results.n_discarded === 0 && json[0].results.bound === bound))) return;
    console.error(stderr);
  }
  throw new Error(`The ${name} run was not whole in ${TRIES} tries.`);
}

await makeRun('rtp', ['measure', 'reference', '--turns', 1, ...BRIEF], 'estimate');
await makeRun('case', ['cases', 'reference', '--only', 'bye']);
await withResponder(['--listen', 'ws://127.0.0.1:0', '--endpointing', 200, ...ANSWER], (address) =>
  makeRun('websocket', ['measure', address, '--turns', 1, '--no-calibrate', ...BRIEF], 'upper-bound'),
);
await withRig(['desk', 'far'], async (rig) => {
  await rig.wire('desk:1', 'desk:1', { delaySamples: 100 });
  await turnscope(['calibrate', '--device', 'desk', ...REFERENCE], rig.env);
  await rig.wire('desk:1', 'desk:1', { gain: 0 });
  await crossWire(rig, 'desk', 'far');
  const measure = ['measure', 'device:desk', '--turns', 1, ...REFERENCE, ...BRIEF];
  const respond = ['--listen', 'device:far', ...REFERENCE, ...ANSWER];
  await withResponder(respond, () => makeRun('device', measure, 'estimate', rig.env), rig.env);
});
await makeRun('import', ['analyze', join(runFolder('rtp'), 'calls', '0001.pcapng')]);
await turnscope(['export', runFolder('rtp'), '--out', join(home, 'evidence.zip')]);
// With one bit of its last sample changed, a built-in sound is the user's own.
const sound = readFileSync('stimuli/okay.wav');
writeFileSync(join(home, 'mine.wav'), sound.with(-2, sound.at(-2) ^ 1));
await turnscope(['stimuli', '--import', join(home, 'mine.wav')]);
rmSync(join(home, 'mine.wav'));

const { id } = JSON.parse(readFileSync(join(runFolder('rtp'), 'run.json')));
saveNotes({ id, labels: ['kept'], notes: 'A note.' });
saveTarget('desk', { target: 'sip:agent@example.com', turns: 3 });
setRetention({ olderThanDays: 36_500 });
prefer({ theme: 'dark' });

mkdirSync('test/fixtures', { recursive: true });
const files = Object.fromEntries(filesUnder(home).map((name) => [name, readFileSync(join(home, name))]));
writeFileSync(`test/fixtures/stored-${INSTRUMENT.version}.zip`, zipSync(files, { level: 9 }));
rmSync(home, { recursive: true });
