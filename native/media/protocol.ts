// What the media loop and its owner say to each other, apart from packets.
import type { SocketAddress } from './socket-address.ts';

export type LoopKind = 'tuned' | 'portable';

export interface LoopMode {
  readonly kind: LoopKind;
  /** Whether the system granted real-time priority. */
  readonly realtime: boolean;
}

export interface LoopStart {
  readonly buffer: SharedArrayBuffer;
  readonly kind: LoopKind;
}

export type LoopRequest =
  | { readonly type: 'open'; readonly socket: number; readonly local: SocketAddress }
  | { readonly type: 'close'; readonly socket: number };

export type LoopMessage =
  | { readonly type: 'ready'; readonly mode: LoopMode }
  | { readonly type: 'opened'; readonly socket: number; readonly result: { port: number } | { code: string } }
  | { readonly type: 'closed'; readonly socket: number };
