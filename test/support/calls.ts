import { expect } from 'vitest';
import { requireUnstalled } from './cli.ts';

/** Flags for a call that wastes no time. */
export const QUICK = ['--stimulus', 'probe', '--patience', 0, '--greeting-wait', 200, '--no-calibrate', '--json'];

/** What a responder that was started with --json has logged so far. */
export function truthsOf(responder) {
  return responder.output.stdout.trim().split('\n').slice(1).map(JSON.parse);
}

export function reported(report) {
  return report.measurements.filter(({ status }) => status === 'reported');
}

/**
 * Holds a report's figures to the responder's log. A stall of the host can delay any one stamp, so the median error
 * must be small, and no figure may be lower than the truth by more than that.
 */
export function expectTrue(report, truths, toleranceMs = 1) {
  requireUnstalled(report);
  const errorsMs = reported(report).map(({ turn, ingress_ms }) => {
    const sameTurn = truths.filter((truth) => truth.turn === turn);
    const errors = (sameTurn.length > 0 ? sameTurn : truths).map(({ sent_ms }) => ingress_ms.headline - sent_ms);
    return errors.sort((one, other) => Math.abs(one) - Math.abs(other))[0];
  });
  expect(errorsMs.length).toBeGreaterThan(0);
  expect(errorsMs.map(Math.abs).sort((one, other) => one - other)[(errorsMs.length - 1) >> 1]).toBeLessThan(
    toleranceMs,
  );
  expect(Math.min(...errorsMs)).toBeGreaterThan(-toleranceMs);
}

/** How many turns the terminal has shown a figure for. */
export function shownTurns(stderr) {
  return stderr.match(/turn \d+ +≤/g)?.length ?? 0;
}
