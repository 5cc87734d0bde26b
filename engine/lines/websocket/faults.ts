import { MAX_MESSAGE_MB } from './socket-messages.ts';

const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [
    /response: 40[13]/,
    'Put its token in TURNSCOPE_WS_TOKEN, and name its header with --token-header if it has its own.',
  ],
  [/response: \d/, 'Check the path of the URL.'],
  [/ECONNREFUSED/, 'Check the port, and that the agent is running.'],
  [/ENOTFOUND|EAI_AGAIN/, "Check the host's spelling, and this machine's DNS."],
  [/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/, 'To trust a private authority, name its file in NODE_EXTRA_CA_CERTS.'],
  [/EPROTO/, 'If the server has no TLS, use ws://.'],
  [/WS_ERR_UNSUPPORTED_MESSAGE_LENGTH/, `A message may hold ${MAX_MESSAGE_MB} MB at most.`],
];

/** Why a socket closed, and what to do about it. */
export function describeClose({ reason, fault }: { reason: string; fault?: string }, wasOpen: boolean): string {
  const remedy = REMEDIES.find(([sign]) => sign.test(`${fault} ${reason}`))?.[1];
  if (!wasOpen)
    return `The WebSocket did not open (${reason.trim() || fault}). ${remedy ?? 'Check the URL, and the network.'}`;
  if (fault === undefined) return `The agent closed the WebSocket (${reason}).`;
  return `The WebSocket broke (${reason}). ${remedy ?? "Check the agent's log, and that --protocol is the one that it speaks."}`;
}
