// A report's terms and figures in plain words: the one source for the terminal, the window and every export.
import type { DiscardReason, TurnFlag } from '../analysis/turn.ts';
import type { ReferencePoint } from './context.ts';
import type { Bound } from './schema.ts';

export interface Words {
  /** A few words, in lower case unless they are a name. */
  readonly label: string;
  /** Whole sentences. */
  readonly detail: string;
}

const words = (label: string, detail: string): Words => ({ label, detail });

export const FLAG_WORDS: Record<TurnFlag, Words> = {
  high_loss: words('packet loss', "Many of the agent's packets never arrived."),
  high_late_discard: words('late packets', "Many of the agent's packets came too late to be played."),
  discontiguous_response: words(
    'pause in the reply',
    'The reply paused soon after it began. Ordinary speech does that, and so does filler.',
  ),
  onset_frame_lost: words('onset packet lost', 'The start of the reply was lost, so the true wait may be shorter.'),
  echo: words('echo', "The caller's own voice came back, and was set aside."),
  dtx_gap: words('agent stopped sending', 'The agent sent no packets during a pause, which counts as silence.'),
  background_audio: words('background sound', 'The line is never quiet, so the thresholds were raised above it.'),
  late_rx_stamp: words(
    'packet read late',
    "This host was slow to read the onset's packet, so the wait may be shorter.",
  ),
  timeline_break: words('sender clock broke', "The agent's timestamps broke, and playout took a new anchor."),
  poor_tx_pacing: words(
    'uneven caller',
    "The caller's packets left unevenly, so the end of the question is less sure.",
  ),
  barge_in: words('caller cut in', "The caller started while the agent's earlier audio was still under way."),
  holding_line: words('holding line', 'A short line and a long silence came before the answer.'),
};

export const DISCARD_WORDS: Record<DiscardReason, Words> = {
  no_tx_speech_end: words('question never ended', "The end of the caller's speech was not sent, or not found."),
  no_rx_packets: words('no audio from the agent', 'No audio arrived. Check for NAT or a firewall.'),
  onset_not_found: words('no reply', 'The line was open, but the agent did not speak.'),
  onset_in_first_frame: words('reply already under way', 'The reply may have begun before listening did.'),
  tx_pacing_deviation: words(
    'this host sent late',
    "One of the caller's packets left over 5 ms off time. That is the measuring host's fault, not the agent's.",
  ),
  audio_glitch: words('audio interface glitch', 'The audio interface lost or inserted samples.'),
  call_failed: words('call failed or ended', 'The turn never took place, because the call failed or ended.'),
};

export const BOUND_WORDS: Record<Bound, Words> = {
  estimate: words('estimate', 'The instrument is calibrated for these conditions.'),
  'upper-bound': words('upper bound', 'The true wait is at most the figure shown.'),
  declared: words('declared', 'The figures rest on an offset that the user declared.'),
  'lower-bound': words('lower bound', 'The true wait is at least the figure shown.'),
};

export const REFERENCE_POINT_WORDS: Record<ReferencePoint, Words> = {
  'rtp-endpoint': words('RTP endpoint', "Packets are stamped at the caller's socket. Nothing else lies inside."),
  'endpoint-audio': words('audio device', 'Converters, buffers, the phone and any air gap lie inside the interval.'),
  'websocket-endpoint': words('WebSocket endpoint', "The socket's buffering lies inside the interval."),
  'host-capture': words('packet capture', "The capturing host's network stack lies inside the interval."),
  'bridge-recording': words('bridge recording', 'Relays, transcoding and the recorder lie inside the interval.'),
  'carrier-recording': words('carrier recording', "The carrier's relays, transcoding and recorder lie inside."),
  'unspecified-recording': words('recording', 'Any relays, transcoding and the recorder lie inside the interval.'),
};

/** First sound has two figures, which always go together. Contiguous speech and the answer are timed on arrival. */
export const CLOCKS = ['ingress', 'playout', 'contiguous', 'answer'] as const;
export type Clock = (typeof CLOCKS)[number];

export const CLOCK_WORDS: Record<Clock, Words> = {
  ingress: words('first sound, on arrival', "Ingress MRL: from the caller's last speech sample to the reply's first."),
  playout: words('first sound, as heard', 'Playout MRL: the same, once a de-jitter buffer has released the sample.'),
  contiguous: words('contiguous speech', 'To where the reply runs on, after any early pause.'),
  answer: words('answer', 'To the speech that follows any holding line.'),
};

export const ANSWER_SOURCE_WORDS = { inferred: 'inferred', trace: 'from trace', mixed: 'partly from trace' } as const;

export const NO_FIGURE = '–';
export const BOUND_MARKS: Record<Bound, string> = {
  estimate: '',
  'upper-bound': '≤ ',
  declared: '',
  'lower-bound': '≥ ',
};

/** A figure without its unit, for a table: `812.4`, `≤ 812.4`, or a dash for none. */
export function figure(ms: number | null | undefined, bound: Bound = 'estimate', digits = 1): string {
  if (ms === null || ms === undefined || Number.isNaN(ms)) return NO_FIGURE;
  if (ms === Number.POSITIVE_INFINITY) return 'never';
  return BOUND_MARKS[bound] + ms.toFixed(digits).replace(/^-(?=[0.]+$)/, '');
}

/** The same with its unit. */
export function milliseconds(ms: number | null | undefined, bound: Bound = 'estimate', digits = 1): string {
  return `${figure(ms, bound, digits)}${Number.isFinite(ms) ? ' ms' : ''}`;
}

/** A change or a bias, which always shows its sign. */
export function signed(ms: number, digits = 1): string {
  if (!Number.isFinite(ms)) return ms > 0 ? '+∞' : '-∞';
  const text = figure(ms, 'estimate', digits);
  return text.startsWith('-') ? text : `+${text}`;
}

export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Such as `1–3, 5`. */
export function indexRanges(indices: readonly number[]): string {
  const present = new Set(indices);
  const starts = indices.filter((index) => !present.has(index - 1));
  const ends = indices.filter((index) => !present.has(index + 1));
  return starts.map((start, at) => (start === ends[at] ? `${start}` : `${start}–${ends[at]}`)).join(', ');
}

/** In UTC, so that a report reads the same everywhere. */
export function dateAndTime(unixMs: number): string {
  return `${new Date(unixMs).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
