// Routes here are only described. No call is placed.
import { expect, test } from 'vitest';
import { defaultCallsPerS, requireAuthorisation } from './conduct.ts';

test.each(['127.0.0.1', '127.8.0.1', 'localhost', '[::1]'])('%s needs no confirmation', (host) => {
  expect(() => requireAuthorisation({ hosts: [host] }, false)).not.toThrow();
});

test('an outside host is refused until it has been confirmed once, and its calls are spaced out', () => {
  const route = { hosts: ['127.0.0.1', 'agent.invalid'] };
  expect(() => requireAuthorisation(route, false)).toThrow(/^agent\.invalid is outside this machine.*--authorised/);
  requireAuthorisation(route, true);
  expect(() => requireAuthorisation(route, false)).not.toThrow();
  expect(() => requireAuthorisation({ hosts: ['127.0.0.1.agent.invalid'] }, false)).toThrow(/outside this machine/);
  expect(defaultCallsPerS(route)).toBe(1);
});
