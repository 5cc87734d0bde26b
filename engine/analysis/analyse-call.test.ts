// The method's rules, each on a call of known sounds. Most hold alike for a call of our own and for someone else's.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { burst, capturedCall, liveCall, Side, speech, tones } from '../../test/support/scene.ts';
import { analyseCall } from './analyse-call.ts';
import { STANDARD_SETTINGS } from './settings.ts';

const [question, answer, longAnswer, filler, yeah] = await Promise.all(
  ['help-with', 'answer', 'long-answer', 'filler', 'yeah'].map((id) => speech(id)),
);
const ASKED_MS = 3000;

/** One question. `reply` gets the agent's side and t0, and may return how that side travels. */
function scene(reply, { callMs = 10_000, asked = question } = {}) {
  const [caller, agent] = [new Side(callMs), new Side(callMs)];
  const t0Ms = caller.add(ASKED_MS, asked);
  const channel = reply(agent, t0Ms, caller);
  return { caller, t0Ms, heard: agent.sent(typeof channel === 'object' ? channel : {}) };
}

const live = ({ caller, heard, t0Ms }, more) => liveCall(caller.sent(), heard, [[ASKED_MS, t0Ms]], more);
const found = ({ caller, heard }, more) => capturedCall(caller.sent(), heard, more);
const turnsOf = (tracks, settings) => analyseCall(tracks, { ...STANDARD_SETTINGS, ...settings }).turns;
const within = (actual, expected, toleranceMs = 0.25) => {
  expect(actual).toBeGreaterThanOrEqual(expected - toleranceMs);
  expect(actual).toBeLessThanOrEqual(expected + toleranceMs);
};
const frameOf = (ms) => Math.floor(ms / 20);

describe.for([
  ['our own call', live],
  ["someone else's call", found],
])('%s', ([, asCall]) => {
  function turnOf(reply, { settings, more, ...options } = {}) {
    const turns = turnsOf(asCall(scene(reply, options), more), settings);
    expect(turns).toHaveLength(1);
    return turns[0];
  }

  describe('the interval', () => {
    test('is exact wherever both ends fall in their packets (mistakes 1 and 4)', async () => {
      await fc.assert(
        fc.property(fc.nat(159), fc.integer({ min: -4000, max: 16_000 }), (longer, waitSamples) => {
          const asked = burst(1000 + longer / 8, 1);
          const turn = turnOf((agent, t0) => agent.add(t0 + waitSamples / 8, burst(3000, 2)), { asked });
          within(turn.figure.ingressMs, waitSamples / 8, 1e-6);
          within(turn.figure.playoutMs, waitSamples / 8 + 40, 1e-6);
        }),
        { numRuns: 25 },
      );
    });

    test.for([
      [25, 40, 525, 540],
      [25, 100, 525, 600],
      [70, 40, 570, 570],
    ])('with a packet %i ms late and a %i ms buffer is %i and %i ms', ([lateMs, depthMs, ingressMs, playoutMs]) => {
      const reply = (agent, t0) => {
        agent.add(t0 + 500, answer);
        return { delayMs: (frame) => (frame === frameOf(t0 + 500) ? lateMs : 0) };
      };
      const { figure } = turnOf(reply, { settings: { playout_target_ms: depthMs } });
      within(figure.ingressMs, ingressMs);
      within(figure.playoutMs, playoutMs);
    });

    test("leaves out the codec's delay, and is one figure for audio that was played out", () => {
      const more = { codecDelayMs: 6.5, playedOut: true };
      const { figure } = turnOf((agent, t0) => agent.add(t0 + 500, answer), { more });
      within(figure.ingressMs, 493.5);
      expect(figure.playoutMs).toBe(figure.ingressMs);
    });
  });

  describe('the onset', () => {
    const ramped = (rampMs) => (agent, t0) =>
      agent.add(
        t0 + 500,
        burst(2600, 2).map((sample, at) => sample * Math.min(1, at / (8 * rampMs))),
      );

    test('is less certain after a 60 ms ramp, and less still after one of 150 ms', () => {
      const [sharp, short, long] = [1e-9, 60, 150].map((rampMs) => turnOf(ramped(rampMs)).onsetUncertaintyMs);
      expect(sharp).toBe(0);
      expect(short).toBeGreaterThan(2);
      expect(long).toBeGreaterThan(2 * short);
    });

    test('is that of the chosen variant', () => {
      const { ingressMs } = turnOf(ramped(150));
      expect(ingressMs.sensitive).toBeLessThan(ingressMs.headline);
      expect(ingressMs.headline).toBeLessThan(ingressMs.strict);
      expect(turnOf(ramped(150), { settings: { headline_variant: 'strict' } }).figure.ingressMs).toBe(ingressMs.strict);
    });

    test('stands out of noise, by thresholds over its floor (mistake 2)', () => {
      const turn = turnOf((agent, t0) => {
        agent.addNoise(-45, 5);
        agent.add(t0 + 500, burst(2600, 2));
      });
      within(turn.figure.ingressMs, 500);
      within(turn.search.noiseFloorDbov, -46.5, 1);
      within(turn.search.thresholdsDbov.headline, turn.search.noiseFloorDbov + 10, 1e-9);
    });

    test.for([500, -400])('is found at %i ms in the first packet of an agent that sends only speech', (waitMs) => {
      const { heard, ...rest } = scene((agent, t0) => agent.add(t0 + waitMs, answer) && { dtx: true });
      const [first] = heard.frames.firstSample;
      const frames = { ...heard.frames, firstSample: heard.frames.firstSample.map((at) => at - first) };
      const samples = heard.samples.slice(first, first + frames.firstSample.at(-1) + 160);
      const [turn] = turnsOf(asCall({ ...rest, heard: { ...heard, frames, samples } }));
      within(turn.figure.ingressMs, waitMs);
      expect(turn.flags).not.toContain('high_loss');
    });
  });

  describe('no response is', () => {
    const key = tones(120, [770, 1336], -15);
    const click = burst(40, 3, -10).map((sample, at) => sample * 0.975 ** at);

    test.for([
      ['a greeting with a pause in it', (agent) => agent.add(agent.add(0, filler) + 1250, filler)],
      ['an answer that stops for the caller', (agent) => agent.add(ASKED_MS - 2200, answer)],
      ['an answer that resumes over the caller', (agent) => agent.add(agent.add(1800, filler) + 1200, filler)],
      ['a key tone', (agent, t0) => agent.add(t0 + 300, key)],
      ['ringback', (agent, t0) => agent.add(t0 + 200, tones(1000, [440, 480], -20))],
      ['a click', (agent, t0) => agent.add(t0 + 300, click)],
      ['a click just before the reply', (agent, t0) => agent.add(t0 + 1600, click)],
      ["a recorder's beep", (agent, t0) => agent.add(t0 + 300, tones(200, [1400], -20))],
      ['the echo of the question', (agent) => agent.add(ASKED_MS + 180, question, -12)],
    ])('%s', ([, before]) => {
      const turn = turnOf((agent, t0) => before(agent, t0) && agent.add(t0 + 1800, answer));
      for (const ms of Object.values(turn.ingressMs)) within(ms, 1800, 0.5);
    });

    test('an echo alone, which is flagged with its delay', () => {
      const turn = turnOf((agent) => agent.add(ASKED_MS + 180, question, -6));
      expect(turn).toMatchObject({ reason: 'onset_not_found', flags: ['echo'], search: { echo: { delayMs: 180 } } });
    });

    const office = (agent) => {
      agent.addNoise(-62, 7);
      for (let atMs = 100; atMs < 9900; atMs += 370) agent.add(atMs, burst(45, atMs, -44));
    };

    test('background sound, over which the thresholds are raised', () => {
      const turn = turnOf((agent, t0) => office(agent) ?? agent.add(t0 + 1400, burst(2600, 2)));
      within(turn.figure.ingressMs, 1400);
      expect(turn.flags).toContain('background_audio');
      within(turn.search.thresholdsDbov.headline, -41, 1);
    });

    test('a key that is louder than all the typing before it', () => {
      const turn = turnOf((agent, t0) => {
        for (let atMs = 100; atMs < 9900; atMs += 450) agent.add(atMs, burst(30, atMs, -36));
        agent.add(t0 + 600, burst(100, 5, -32));
        agent.add(t0 + 1400, burst(2600, 2, -15));
      });
      within(turn.figure.ingressMs, 1400);
    });

    test('a breath after the reply on a silent line, which is no background', () => {
      const turn = turnOf((agent, t0) => agent.add(agent.add(t0 + 900, answer) + 500, burst(150, 3, -49)));
      expect(turn.search.thresholdsDbov.sensitive).toBe(-55);
      expect(turn.flags).not.toContain('background_audio');
    });

    test('background sound alone', () => {
      expect(turnOf(office).reason).toBe('onset_not_found');
    });

    test('early media', () => {
      const more = { answeredNs: 4.1e9 };
      within(
        turnOf((agent, t0) => agent.add(3300, filler) && agent.add(t0 + 900, answer), { more }).figure.ingressMs,
        900,
      );
    });
  });

  describe('filler and the answer', () => {
    const inParts =
      (lengthsMs, channel = {}) =>
      (agent, t0) => {
        let atMs = t0 + 500;
        for (const [index, ms] of lengthsMs.entries()) {
          if (index % 2 === 0) agent.add(atMs, burst(ms, index + 2));
          atMs += ms;
        }
        return channel;
      };

    test.for([
      [[400], 0, 500, 500],
      [[400, 150, 1000], 150, 500, 500],
      [[400, 151, 1000], 151, 1051, 500],
      [[400, 600, 400, 200, 1000], 600, 2100, 500],
      [[1900, 900, 500], 900, 3300, 500],
      [[2100, 900, 500], 0, 500, 500],
      [[2400, 2100, 500], 0, 500, 5000],
      [[2600, 2100, 500], 0, 500, 500],
      [[800, 2000, 500], 2000, 3300, 3300],
    ])('sound and silence of %j ms: gap %i, contiguous %i, answer %i', ([lengthsMs, gapMs, contiguousMs, answerMs]) => {
      const turn = turnOf(inParts(lengthsMs), { callMs: 12_000, asked: burst(1500, 1) });
      expect(turn).toMatchObject({ continuityGapMs: gapMs, contiguousMs, answerMs });
      expect(turn.flags.includes('discontiguous_response')).toBe(contiguousMs > 500);
      expect(turn.flags.includes('holding_line')).toBe(answerMs > 500);
    });

    test('time in which the sender chose to send nothing is a gap', () => {
      expect(turnOf(inParts([400, 300, 1000], { dtx: true })).flags).toEqual(['discontiguous_response', 'dtx_gap']);
    });

    test.for([
      ['lost', { lost: (frame) => frame >= 275 && frame < 290 }, 'high_loss'],
      ['late', { delayMs: (frame) => (frame >= 275 && frame < 290 ? 20 * (290 - frame) : 0) }, 'high_late_discard'],
    ])('time that went with %s packets is none', ([, channel, flag]) => {
      expect(turnOf(inParts([2600], channel))).toMatchObject({ continuityGapMs: 0, flags: [flag] });
    });
  });

  describe('validity', () => {
    test('a lost onset makes an upper bound that really is one', () => {
      const turn = turnOf((agent, t0) => agent.add(t0 + 507, answer) && { lost: (each) => each === frameOf(t0 + 507) });
      expect(turn).toMatchObject({ upperBound: true, flags: expect.arrayContaining(['onset_frame_lost']) });
      within(turn.figure.ingressMs, 517, 10);
    });

    test('so does a loss in the wait that is long enough to hide a word', () => {
      const lost = (t0) => (frame) => frame > frameOf(t0 + 300) && frame < frameOf(t0 + 900);
      const turn = turnOf(
        (agent, t0) => agent.add(t0 + 400, yeah) && agent.add(t0 + 1500, answer) && { lost: lost(t0) },
      );
      expect(turn).toMatchObject({ upperBound: true, flags: expect.arrayContaining(['onset_frame_lost']) });
    });

    test('silence is told from no packets at all', () => {
      expect(turnOf(() => {}).reason).toBe('onset_not_found');
      expect(turnOf(() => ({ dtx: true })).reason).toBe('no_rx_packets');
    });

    test("an onset that was stamped late is flagged, and takes the kernel's stamp", () => {
      const made = scene((agent, t0) => agent.add(t0 + 500, answer) && { delayMs: () => 3 });
      made.heard.frames.kernelNs.set(made.heard.frames.dueNs);
      const [turn] = turnsOf(asCall(made));
      expect(turn.flags).toContain('late_rx_stamp');
      within(turn.figure.ingressMs, 500);
    });
  });
});

describe('pacing', () => {
  const made = scene((agent, t0) => agent.add(t0 + 500, answer));
  const stalled = (tracks, atMs, lateMs) => ({
    ...tracks,
    caller: made.caller.sent({ delayMs: (frame) => (frame === frameOf(atMs) ? lateMs : 0) }),
  });

  test.for([
    [ASKED_MS + 100, 5.1, 'tx_pacing_deviation'],
    [made.t0Ms + 300, 5.1, 'tx_pacing_deviation'],
    [ASKED_MS + 100, 4.9, undefined],
    [ASKED_MS - 100, 15, undefined],
    [made.t0Ms + 600, 15, undefined],
  ])('a packet at %i ms that leaves %f ms late gives %s', ([atMs, lateMs, reason]) => {
    const { turns, worstPacingDeviationMs } = analyseCall(stalled(live(made), atMs, lateMs), STANDARD_SETTINGS);
    expect(turns[0].reason).toBe(reason);
    within(worstPacingDeviationMs, lateMs, 1e-6);
  });

  test("in someone else's capture it is only a flag", () => {
    const [turn] = turnsOf(stalled(found(made), ASKED_MS + 100, 15));
    expect(turn.flags).toContain('poor_tx_pacing');
    within(turn.figure.ingressMs, 500);
  });
});

describe('a call of our own', () => {
  test('searches from the command, after a wake word and its chime', () => {
    const tracks = live(scene((agent, t0) => agent.add(ASKED_MS + 300, burst(200, 4)) && agent.add(t0 + 500, answer)));
    expect(turnsOf(tracks)[0].figure.ingressMs).toBeLessThan(0);
    const turns = [{ ...tracks.script.turns[0], commandSample: 8 * (ASKED_MS + 700) }];
    within(turnsOf({ ...tracks, script: { ...tracks.script, turns } })[0].figure.ingressMs, 500);
  });

  test('counts the turns that its end cut short or prevented', () => {
    const tracks = live(scene(() => {}, { callMs: ASKED_MS + 500 }));
    const script = { ...tracks.script, unspoken: [{ turn: 2, stimulusId: 'next' }] };
    expect(turnsOf({ ...tracks, script }).map(({ reason }) => reason)).toEqual(['call_failed', 'call_failed']);
  });
});

describe("the turns in someone else's call", () => {
  const analysisOf = (reply, options) => analyseCall(found(scene(reply, options)), STANDARD_SETTINGS);
  const waitsOf = ({ turns }) => turns.map((turn) => turn.reason ?? Math.round(turn.figure.ingressMs));

  test.for([
    [1900, [600]],
    [2100, ['onset_not_found', 600]],
  ])('speech %i ms apart gives %j', ([pauseMs, waitsMs]) => {
    const reply = (agent, t0, caller) => agent.add(caller.add(t0 + pauseMs, question) + 600, answer);
    expect(waitsOf(analysisOf(reply, { callMs: 13_000 }))).toEqual(waitsMs);
  });

  test("a reply ends when the caller's next turn starts, and the rest of it is no response", () => {
    const reply = (agent, t0, caller) => {
      agent.add(t0 + 400, answer);
      agent.add(caller.add(t0 + 2500, question) + 900, answer);
    };
    const analysis = analysisOf(reply, { callMs: 13_000 });
    expect(waitsOf(analysis)).toEqual([400, 900]);
    expect(analysis.turns[1].flags).toContain('barge_in');
  });

  test.for([2000, 7200])('"yeah" at %i ms into an answer is no question that went unanswered', (afterMs) => {
    const reply = (agent, t0, caller) => agent.add(t0 + 400, longAnswer) && caller.add(t0 + 400 + afterMs, yeah);
    const analysis = analysisOf(reply, { callMs: 18_000 });
    expect(waitsOf(analysis)).toEqual([400]);
    expect(analysis.backchannels).toHaveLength(1);
  });

  test('a one-word answer of the caller is a turn', () => {
    const reply = (agent, t0) => agent.add(0, answer) && agent.add(t0 + 700, answer);
    expect(waitsOf(analysisOf(reply, { asked: yeah }))).toEqual([700]);
  });

  test('crosstalk both ways makes no turn, and moves no figure', () => {
    const reply = (agent, t0, caller) => {
      agent.add(ASKED_MS, question, -20);
      agent.add(t0 + 600, answer);
      caller.add(t0 + 600, answer, -20);
    };
    expect(waitsOf(analysisOf(reply))).toEqual([600]);
  });

  test.for([
    ['a soft voice', 0, -40, undefined],
    ['a soft voice in noise', 0, -38, -46],
    ['a faint recording', -26, -34, undefined],
  ])('a question that trails off ends with its last word, in %s', ([, gainDb, softDbov, noiseDbov]) => {
    const [caller, agent] = [new Side(12_000), new Side(12_000)];
    let t0Ms = caller.add(ASKED_MS, burst(1200, 1, -18), gainDb);
    for (const seed of [2, 3, 4]) t0Ms = caller.add(t0Ms + 100, burst(150, seed, softDbov), gainDb);
    if (noiseDbov) caller.addNoise(noiseDbov, 5);
    agent.add(t0Ms + 700, answer);
    const turns = turnsOf(capturedCall(caller.sent(), agent.sent()));
    expect(turns).toHaveLength(1);
    within(turns[0].figure.ingressMs, 700, 15);
  });

  test('a low voice, whose level falls between its pulses, is not taken for background sound', () => {
    const creaky = (ms, seed, levelDbov) =>
      burst(ms, seed, levelDbov).map((sample, at) => (at % 100 < 30 ? sample : 0) + sample / 12);
    const reply = (agent, t0, caller) => {
      let endMs = t0;
      for (const seed of [1, 2, 3, 4, 5, 6, 7]) endMs = caller.add(endMs + 120, creaky(160, seed, -24));
      agent.add(endMs + 600, answer);
    };
    within(analysisOf(reply, { callMs: 12_000 }).turns[0].figure.ingressMs, 600, 1);
  });

  test("a recorder's beep on both sides is no question", () => {
    const reply = (agent, t0, caller) => {
      for (const side of [agent, caller]) side.add(t0 + 500, tones(200, [1400], -20));
      agent.add(t0 + 1500, answer);
    };
    expect(waitsOf(analysisOf(reply))).toEqual([1500]);
  });

  test('a faint tail leaves t0 in doubt, and says so', () => {
    const doubtMs = (tailMs) =>
      analysisOf((agent, t0, caller) => caller.add(t0, burst(tailMs, 9, -53)) && agent.add(t0 + 1500, answer)).turns[0]
        .question.t0UncertaintyMs;
    expect(doubtMs(0)).toBeLessThan(1);
    expect(doubtMs(250)).toBeGreaterThan(200);
  });

  test('noise as loud as soft vowels leaves t0 in doubt by a word', () => {
    const noisy = (agent, t0, caller) => caller.addNoise(-38, 4) ?? agent.add(t0 + 1500, answer);
    expect(analysisOf(noisy, { asked: burst(1500, 1, -18) }).turns[0].question.t0UncertaintyMs).toBeGreaterThanOrEqual(
      300,
    );
  });

  test('a long question from a caller that sends only speech ends on its last sample', () => {
    const [caller, agent] = [new Side(longAnswer.length / 8 + 20), new Side(12_000)];
    agent.add(caller.add(0, longAnswer) + 800, answer);
    within(turnsOf(capturedCall(caller.sent(), agent.sent()))[0].figure.ingressMs, 800);
  });

  test('a question that the file cuts off has no speech end', () => {
    expect(waitsOf(analysisOf(() => {}, { callMs: ASKED_MS + 800 }))).toEqual(['no_tx_speech_end']);
  });

  test('a capture that starts in mid-question cannot tell where a first packet of speech began', () => {
    const [caller, agent] = [new Side(6000), new Side(6000)];
    caller.add(0, question);
    agent.add(800, answer);
    expect(turnsOf(capturedCall(caller.sent(), agent.sent({ dtx: true })))[0].reason).toBe('onset_in_first_frame');
  });
});

test('a turn that a stop or a crash cut short is not held against the agent, as one that its hang-up did is', () => {
  const call = live(scene(() => {}));
  const turns = call.script.turns.map((turn) => ({ ...turn, endNs: undefined }));
  const reasonsOf = (stopped) =>
    turnsOf({ ...call, script: { ...call.script, turns, stopped } }).map(({ reason }) => reason);
  expect([reasonsOf(true), reasonsOf(undefined)]).toEqual([[], ['call_failed']]);
});

test('the soft end of speech is no background, where the 10 s of history start inside it', () => {
  const [caller, agent] = [new Side(17_000), new Side(17_000)];
  const t0Ms = caller.add(12_000, question);
  agent.addNoise(-62, 7);
  agent.add(500, burst(1400, 1));
  agent.add(1900, burst(200, 2, -43));
  agent.add(t0Ms + 500, burst(1500, 3));
  const [turn] = turnsOf(liveCall(caller.sent(), agent.sent(), [[12_000, t0Ms]]));
  expect(turn.flags).not.toContain('background_audio');
});
