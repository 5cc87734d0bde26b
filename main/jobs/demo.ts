import type { MeasureOptions } from './measure-options.ts';

/** A first measurement that needs no set-up: the built-in agent, over SIP and RTP on this machine. */
export const DEMO: MeasureOptions = { target: 'reference', name: 'Built-in agent', calls: 4, concurrency: 4, turns: 2 };
