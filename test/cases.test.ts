// The SIP cases as a user runs them: proven, through a trunk, encrypted, and against baresip.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { FAULTS } from '../calibration/responder/sip/faults.ts';
import { findChromium } from '../main/jobs/reports/print-pdf.ts';
import { blankPage, launchBrowser, showReport } from './support/browser.ts';
import { scratch, turnscope, withResponder } from './support/cli.ts';
import { describeWith } from './support/needs.ts';
import { BARESIP, startBaresip, startTrunk, TRUNK } from './support/peers.ts';

const LONG = { timeout: 300_000 };
const LOSING = ['invite-retransmit', 'refer-lost', 'bye-lost'];
const AT_ONCE = ['--concurrency', 24, '--greeting-wait', 1500];
const isStalled = ({ reason }) => reason.includes('this host stalled');

/** Each verdict comes with its run's folder. A case that a stall may have kept from its `due` verdict is run again. */
async function verdictsOf(
  args,
  { only = [], env = {}, due = (each) => each.expected ?? each.verdict } = {},
  triesLeft = 3,
) {
  const run = join(scratch(), 'run');
  const chosen = only.flatMap((name) => ['--only', name]);
  const { json, stderr } = await turnscope(['cases', ...args, ...chosen, '--json', '--out', run], env);
  expect(json.length, stderr).toBeGreaterThan(0);
  const sawStall = ({ capture }) =>
    readFileSync(join(run, capture.replace('pcapng', 'events.jsonl')), 'utf8').includes('"stall"');
  // What starves the caller starves the agent and the relay on this host too.
  const starved = json.some(sawStall);
  const spoilt = (each) => isStalled(each) || (starved && each.verdict !== due(each));
  const open = new Set(triesLeft > 0 ? json.filter(spoilt).map((each) => each.case) : []);
  const again = open.size > 0 ? await verdictsOf(args, { only: [...open], env, due }, triesLeft - 1) : [];
  const settled = json.filter((each) => !open.has(each.case)).map((each) => ({ ...each, run }));
  return [...settled, ...again].sort((a, b) => a.order - b.order);
}

test('the proof gives the expected verdict for every case and every fault', LONG, async () => {
  const verdicts = await verdictsOf(['--prove']);
  expect(verdicts.filter(({ verdict, expected }) => verdict !== expected)).toEqual([]);
  const having = (wanted) => new Set(verdicts.filter(({ verdict }) => verdict === wanted).map((each) => each.case));
  expect([having('pass').size, having('fail').size]).toEqual([24, 24]);
  expect(new Set(verdicts.map(({ behaviour }) => behaviour)).size).toBe(FAULTS.length + 1);
});

describeWith([...TRUNK, ...BARESIP, 'tshark'], 'with other software', () => {
  test.concurrent('those that apply pass through Kamailio and rtpengine, over TLS with SRTP', LONG, async (t) => {
    const trunk = await startTrunk();
    t.onTestFinished(trunk.stop);
    const account = ['--user', 'caller', '--ca', trunk.caFile, '--srtp'];
    const verdicts = await withResponder(
      ['--listen', 'sip:srtp@127.0.0.1:0', '--srtp', '--answer', 'short-answer'],
      (address) =>
        verdictsOf([trunk.through(address, 'tls'), ...account, ...AT_ONCE], {
          env: { TURNSCOPE_SIP_PASSWORD: trunk.password },
          due: (each) => (LOSING.includes(each.case) ? 'inconclusive' : 'pass'),
        }),
    );
    expect(verdicts).toHaveLength(24);
    const others = verdicts.filter(({ verdict }) => verdict !== 'pass');
    expect(others).toMatchObject(LOSING.map((name) => ({ case: name, verdict: 'inconclusive', applies: false })));
  });

  test.concurrent('a baresip that echoes is judged only where it gives ground', LONG, async ({ onTestFinished }) => {
    const phone = await startBaresip();
    onTestFinished(phone.stop);
    const expected = {
      greeting: ['fail', 'did not speak'],
      bye: ['pass', 'answered the BYE'],
      'hold-zero': ['pass', 'no RTP on hold'],
      'dtmf-info': ['inconclusive', 'only echoes'],
      refer: ['inconclusive', 'no REFER'],
      'codec-change': ['pass', 'accepted PCMA'],
      timer: ['inconclusive', 'no session timer'],
      'invite-retransmit': ['pass', 'one call'],
      'late-offer': ['inconclusive', 'only echoes'],
    };
    const verdicts = await verdictsOf([phone.uri('plain'), ...AT_ONCE], {
      only: Object.keys(expected),
      due: (each) => expected[each.case][0],
    });
    expect(verdicts.map(({ verdict, reason }) => [verdict, reason])).toEqual(
      Object.values(expected).map(([verdict, words]) => [verdict, expect.stringContaining(words)]),
    );

    const { run, capture, evidence } = verdicts.find((each) => each.case === 'codec-change');
    const filter = `frame.number in {${evidence.map(({ packet }) => packet).join()}}`;
    const fields = ['sip.Method', 'sip.Status-Code', 'rtp.p_type'].flatMap((name) => ['-e', name]);
    const seen = execFileSync('tshark', ['-r', join(run, capture), '-Y', filter, '-T', 'fields', ...fields], {
      stdio: 'pipe',
    });
    expect(seen.toString().trim().split(/\s+/).sort()).toEqual(['200', '8', 'INVITE']);
  });
});

describe('a run with a failed case', () => {
  const folder = scratch();
  const path = (name) => join(folder, name);
  let [run, live] = [];
  beforeAll(async () => {
    const args = ['cases', 'reference', '--only', 'greeting, Hold-Zero', '--fault', 'sends-on-hold', '--json'];
    for (let tries = 0; tries < 4 && (!live || live.json.some(isStalled)); tries++) {
      run = path(`run-${tries}`);
      live = await turnscope([...args, '--out', run]);
    }
  }, LONG.timeout);

  test('is judged again the same from its folder, and goes into the exports', async () => {
    expect([live.code, ...live.json.map(({ verdict }) => verdict)]).toEqual([1, 'pass', 'fail']);
    expect(await turnscope(['analyze', run, '--json'])).toMatchObject({ code: 1, json: live.json });
    await turnscope(['export', run, '-o', path('cases.csv'), '-o', path('cases.md')]);
    expect(readFileSync(path('cases.csv'), 'utf8')).toMatch(/^reference,hold-zero,clean,\d,fail,/m);
    expect(readFileSync(path('cases.md'), 'utf8')).toMatch(/hold-zero.*FAIL/);
  });

  test('fails a check unless the policy allows it', async () => {
    const exitUnder = async (table) => {
      writeFileSync(path('policy.toml'), `[cases]\n${table}\n`);
      return (await turnscope(['check', run, '--policy', path('policy.toml')])).code;
    };
    expect(await exitUnder('greeting = "pass"')).toBe(1);
    expect(await exitUnder('hold-zero = "fail"')).toBe(0);
    expect(await exitUnder('hold-zeor = "fail"')).toBe(2);
  });

  describeWith({ chromium: findChromium() !== undefined }, 'in the viewer', () => {
    test('opens at the packets that show it', async () => {
      await turnscope(['export', run, '-o', path('cases.html')]);
      const browser = await launchBrowser();
      try {
        const { page, errors } = await blankPage(browser);
        await showReport(page, path('cases.html'));
        await page.getByRole('button', { name: 'hold-zero' }).click();
        await page.getByLabel(/^Waveforms of hold-zero; .* over/).waitFor();
        const { packet } = live.json[1].evidence.at(-1);
        expect(await page.getByLabel('Details').textContent()).toContain(`#${packet} last RTP`);
        expect(errors).toEqual([]);
      } finally {
        await browser.close();
      }
    });
  });
});

test.each([
  [[], 'Give a target'],
  [['reference', '--only', 'hodl'], 'There is no case "hodl"'],
  [['reference', '--fault', 'sulks'], 'There is no fault "sulks"'],
  [['reference', '--transfer-line', 'stimuli'], 'holds several sounds'],
  [['reference', '--key', '12'], 'must be one of 0-9'],
])('cases %j is refused', async (args, words) => {
  expect(await turnscope(['cases', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});

test(
  'a reply to a key is heard out under a network profile, though it follows the greeting closely',
  LONG,
  async () => {
    const verdicts = await verdictsOf(['reference', '--profile', 'mobile'], { only: ['dtmf-rfc4733'] });
    expect(verdicts).toMatchObject([{ verdict: 'pass', profile: 'mobile' }]);
  },
);

test('a target that is not SIP is refused', async () => {
  const outcome = await withResponder(['--listen', 'rtp://127.0.0.1:0'], (address) => turnscope(['cases', address]));
  expect(outcome).toMatchObject({ code: 2, stderr: expect.stringContaining('The cases test SIP') });
});

test('a late offer that the caller may not accept is left open, and the responder lives on', async () => {
  const only = ['late-offer'];
  const both = async (address) => [
    ...(await verdictsOf([address, '--srtp'], { only })),
    ...(await verdictsOf([address, '--greeting-wait', 500], { only })),
  ];
  expect(await withResponder(['--no-srtp', '--answer', 'short-answer'], both)).toMatchObject([
    { verdict: 'inconclusive', reason: expect.stringContaining('could not accept') },
    { verdict: 'pass' },
  ]);
});
