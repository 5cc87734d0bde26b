// What the bench says, for the terminal and the window alike.
import { type Block, facts, table, text, title } from '../../engine/report/document.ts';
import type { Report } from '../../engine/report/schema.ts';
import { BOUND_WORDS, capitalised, counted, figure, milliseconds } from '../../engine/report/words.ts';
import type { BenchRecord, Interval, PhoneSettings, Repeat, RepeatDiscard } from './record.ts';

export const REPEAT_DISCARD_WORDS: Record<RepeatDiscard, string> = {
  send_not_heard: "the phone's RTP did not carry the marker",
  receive_not_heard: 'the phone did not play the marker',
  audio_glitch: 'the audio interface lost samples or time',
};

const STEADY_MS = 10;
const UNSTEADY = "The delay changed during the call, as a phone's buffers can. The figures are medians.";

export function intervalText({ low_ms, high_ms }: Interval): string {
  return `${figure(low_ms)} to ${milliseconds(high_ms)}`;
}

export function repeatLine(one: Repeat, bound: BenchRecord['bound']): string {
  const outcome =
    one.status === 'reported'
      ? `${milliseconds(one.total_ms, bound)}: send ${intervalText(one.send)}, receive ${intervalText(one.receive)}`
      : `discarded: ${REPEAT_DISCARD_WORDS[one.discard_reason]}`;
  return `repeat ${String(one.repeat).padEnd(2)} ${outcome}`;
}

export function settingsSummary(settings: PhoneSettings): Block[] {
  const { server, port, transport, user, number, rings, other_addresses: others } = settings;
  const instead = others?.length ? others.map((address) => `sip:${address}`).join(' or ') : 'its network address';
  return [
    title('Type this into the phone'),
    ...facts([
      ['SIP server', server],
      ['Port', `${port}`],
      ['Transport', transport.toUpperCase()],
      ['User', user ?? 'any'],
      ['Password', user ? 'the one that the bench was given' : 'any, or none'],
      ['Then', rings ? 'answer when it rings' : `dial ${number ?? 'any number'}`, 'strong'],
    ]),
    ...(others
      ? [text(`Only a phone on this machine can reach that. For another, listen on ${instead}.`, 'caution')]
      : []),
  ];
}

export function benchSummary(record: BenchRecord): Block[] {
  const { phone = 'The phone', codec, device, bound, total_ms, uncertainty_ms, spread_ms, repeats } = record;
  const reported = repeats.filter(({ status }) => status === 'reported').length;
  const within = uncertainty_ms > 0 && bound === 'estimate' ? ` ± ${milliseconds(uncertainty_ms)}` : '';
  return [
    title(`${phone}, ${codec}, wired to ${device}`),
    ...facts([
      ['Send + receive', `${milliseconds(total_ms, bound)}${within}`, 'strong'],
      ['Send', `${intervalText(record.send)}, from audio in to RTP out`],
      ['Receive', `${intervalText(record.receive)}, from RTP in to audio out`],
      ['Spread', `${milliseconds(spread_ms)} over ${reported} of ${counted(repeats.length, 'repeat')}`],
      [
        capitalised(BOUND_WORDS[bound].label),
        record.uncharacterised ?? record.notes,
        bound === 'estimate' ? 'good' : 'caution',
      ],
    ]),
    ...(spread_ms > STEADY_MS ? [text(UNSTEADY, 'caution')] : []),
    text(
      "Each direction is an interval, since a loopback cannot split the interface's own delay. The network between the phone and this host lies inside.",
      'quiet',
    ),
  ];
}

/** One conversation at two reference points. A report is missing where nothing could be judged. */
export function pointsSummary(audio: Report | undefined, rtp: Report | undefined): Block[] {
  const row = (name: string, cell: (results: Report['results']) => string): string[] => [
    name,
    ...[rtp, audio].map((report) => (report ? cell(report.results) : figure(null))),
  ];
  const statistic = (name: string, key: 'p50_ms' | 'p95_ms'): string[] =>
    row(name, ({ ingress, bound }) => figure(ingress[key], bound));
  return [
    ...table(
      ['First sound, ms', 'RTP point', 'Audio point'],
      [
        statistic('Median', 'p50_ms'),
        statistic('p95', 'p95_ms'),
        row('Turns', ({ n_reported, n_attempted }) => `${n_reported} of ${n_attempted}`),
        row('Standing', ({ bound }) => BOUND_WORDS[bound].label),
      ],
    ),
    text(
      'The phone lies inside the audio point, and outside the RTP point. They differ by its delay during the conversation, and are never pooled.',
      'quiet',
    ),
  ];
}
