// What passes between the socket thread and the thread that owns the calls.

import type { HostNs } from '../../../native/clock.ts';
import type { Endpoint } from '../line.ts';
import type { Message } from './protocol.ts';

export type SocketCommand =
  | { type: 'connect'; id: number; url: string; headers: Record<string, string> }
  | { type: 'listen'; id: number; host: string; port: number }
  /** Messages leave in the order of their due times. One without any leaves at once. An exact one costs a spin. */
  | { type: 'send'; id: number; message: Message; dueNs?: HostNs; exact?: boolean; tag?: number }
  /** Drops the messages that are not yet due. */
  | { type: 'cancel'; id: number }
  | { type: 'close'; id: number };

export interface SocketMode {
  /** Whether the thread got real-time priority. */
  readonly realtime: boolean;
  readonly kernelStamps: boolean;
}

export type SocketEvent =
  | { type: 'ready'; id: 0; mode: SocketMode }
  | { type: 'listening'; id: number; port: number }
  | { type: 'accepted'; id: number; socket: number; beta: boolean; callerPort: number | undefined }
  | { type: 'open'; id: number; local: Endpoint }
  | { type: 'sent'; id: number; message: Message; atNs: HostNs; dueNs?: HostNs; tag?: number }
  | { type: 'received'; id: number; message: Message; atNs: HostNs; readNs: HostNs }
  /** The last event of a socket or a server. `fault` is absent after an orderly close. */
  | { type: 'closed'; id: number; reason: string; fault?: string };

export const MAX_MESSAGE_MB = 16;
