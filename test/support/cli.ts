import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

export const CLI = resolve('dist/turnscope.js');

/** A new empty folder, removed with the test file's home. */
export function scratch() {
  return mkdtempSync(join(process.env.TURNSCOPE_HOME, 'scratch-'));
}

/** Starts the built command line. `done` gives its exit code, its output, and the JSON objects among its lines. */
export function start(args, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args.map(String)], { env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const done = once(child, 'close').then(([code]) => ({
    code,
    ...output,
    json: args.includes('--json') ? output.stdout.split('\n').filter(Boolean).map(JSON.parse) : [],
  }));
  return { child, output, done };
}

/** vitest.config.js runs a test again that fails with these words, and no other. */
export function hostStalled() {
  return new Error('The host stalled, so there is nothing to check.');
}

/** A virtual machine can stall as a whole, which rightly discards the turn of every call that is under way. */
export function requireUnstalled({ results }) {
  const { tx_pacing_deviation, audio_glitch } = results?.discard_reasons ?? {};
  if (results?.n_reported === 0 && (tx_pacing_deviation || audio_glitch)) throw hostStalled();
}

export async function turnscope(args, env = {}) {
  const outcome = await start(args, env).done;
  if (args[0] === 'measure') outcome.json.forEach(requireUnstalled);
  return outcome;
}

/** Runs `body` with the address of a reference responder, and stops the responder after it. */
export async function withResponder(args, body, env = {}) {
  const responder = start(['respond', ...args], env);
  try {
    const [address] = await Promise.race([
      once(createInterface({ input: responder.child.stdout }), 'line'),
      responder.done.then(({ stderr }) => Promise.reject(new Error(`The responder did not start: ${stderr}`))),
    ]);
    return await body(address, responder);
  } finally {
    responder.child.kill();
    await responder.done;
  }
}

/** For a job that nothing stops or watches. */
export const UNWATCHED = { signal: new AbortController().signal, progress: () => undefined };
