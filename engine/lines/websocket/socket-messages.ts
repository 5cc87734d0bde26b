// What passes between the socket thread and the thread that owns the calls.

import type { HostNs } from '../../../native/clock.ts';
import type { Endpoint } from '../line.ts';
import type { Message } from './protocol.ts';

export type SocketCommand =
  | { type: 'connect'; id: number; url: string; headers: Record<string, string> }
  | { type: 'listen'; id: number; host: string; port: number }
  /** Messages leave in the order of their due times. One without any leaves at once. */
  | { type: 'send'; id: number; message: Message; dueNs?: HostNs; tag?: number }
  /** Drops the messages that are not yet due. */
  | { type: 'cancel'; id: number }
  /** Says whether a message is awaited whose stamp matters, so that the thread is to sleep only lightly. */
  | { type: 'attend'; id: number; attentive: boolean }
  | { type: 'close'; id: number };

export type SocketEvent =
  | { type: 'ready'; id: 0; realtime: boolean }
  | { type: 'listening'; id: number; port: number }
  | { type: 'accepted'; id: number; socket: number; beta: boolean; callerPort: number | undefined }
  | { type: 'open'; id: number; local: Endpoint }
  | { type: 'sent'; id: number; message: Message; atNs: HostNs; dueNs?: HostNs; tag?: number }
  | { type: 'received'; id: number; message: Message; atNs: HostNs }
  /** The last event of a socket or a server. `fault` is absent after an orderly close. */
  | { type: 'closed'; id: number; reason: string; fault?: string };

export const MAX_MESSAGE_MB = 16;
