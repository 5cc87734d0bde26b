import { expect, test } from 'vitest';
import { parseToml } from './toml.ts';

test.for([
  ['a = 1\nb =\u00a02\n', /policy.toml, line 2: .* no-break space/],
  ['a = 1\rb = 2\r', /line 1: .* bare CR/],
  ['a = "\u00a0"\r\nb = two\r\n', /line 2: .* A policy is TOML/],
])('%j is refused with its line and its cause', ([text, message]) => {
  expect(() => parseToml(text, 'policy.toml', 'A policy')).toThrow(message);
});
