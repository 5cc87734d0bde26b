// Half an hour of calls, watching memory and open descriptors of both processes. Linux only.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Report } from '../engine/report/schema.ts';
import { percentile } from '../engine/statistics.ts';
import { startTurnscope } from './cli.ts';
import { report } from './row.ts';

const MINUTES = 30;
const READINGS_PER_MINUTE = 6;
const AT_ONCE = 8;

interface Reading {
  readonly megabytes: number;
  readonly descriptors: number;
}

function read(pid: number): Reading {
  const kilobytes = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return { megabytes: Number(kilobytes) / 1024, descriptors: readdirSync(`/proc/${pid}/fd`).length };
}

const responder = startTurnscope(['respond', '--delay', '137,353,806']);
const address = await responder.firstLine;
const sizes = ['--calls', 100_000, '--concurrency', AT_ONCE, '--turns', 3];
const caller = startTurnscope(['measure', address, ...sizes, '--patience', 0, '--greeting-wait', 500, '--json']);
const readings: Reading[] = [];
while (readings.length < MINUTES * READINGS_PER_MINUTE) {
  await sleep(60_000 / READINGS_PER_MINUTE);
  const [one, other] = [caller, responder].map(({ pid }) => read(pid));
  readings.push({ megabytes: one.megabytes + other.megabytes, descriptors: one.descriptors + other.descriptors });
}
const children = readFileSync(`/proc/${caller.pid}/task/${caller.pid}/children`, 'utf8').split(' ').filter(Boolean);
const { results, calls }: Report = JSON.parse((await caller.stop()).lines[0]);
await responder.stop();

function median(name: keyof Reading, fromMinute: number): number {
  const fiveMinutes = readings.slice(fromMinute * READINGS_PER_MINUTE, (fromMinute + 5) * READINGS_PER_MINUTE);
  return percentile(
    fiveMinutes.map((reading) => reading[name]),
    50,
  );
}

const [early, late] = [5, MINUTES - 5].map((minute) => ({
  megabytes: Math.round(median('megabytes', minute)),
  descriptors: median('descriptors', minute),
}));
const left = children.filter((pid) => existsSync(`/proc/${pid}`)).length;
report({
  measure: `${MINUTES} minutes of calls, ${AT_ONCE} at once, responder included`,
  goal: 'memory within 10%, no leaked socket or process',
  figure: `${late.megabytes} MB and ${late.descriptors} descriptors at the end, ${left} processes left; ${calls.length} calls, ${results.n_attempted} turns`,
  baseline: `${early.megabytes} MB and ${early.descriptors} descriptors in minutes 5 to 10`,
  met: late.megabytes <= early.megabytes * 1.1 && late.descriptors <= early.descriptors + AT_ONCE && left === 0,
});
