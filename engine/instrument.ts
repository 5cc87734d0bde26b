import { version } from '../package.json';

export const INSTRUMENT = { name: 'turnscope', version } as const;

/** Calls identify themselves, so that whoever runs the far end can tell what is calling. */
export const USER_AGENT = `Turnscope/${version} (voice agent latency test)`;
