import type { ComponentChildren } from 'preact';
import type { StreamFindings } from '../../../engine/capture/findings-schema.ts';
import { NO_CODEC } from '../../../engine/report/context.ts';
import { isReported, type Report, type ReportCall } from '../../../engine/report/schema.ts';
import { counted, milliseconds, percent } from '../../../engine/report/words.ts';
import type { Fact } from '../../components/panel.tsx';
import { ZoomLink } from '../inspector/zoom-link.tsx';
import { levelText } from '../text.ts';
import { clockText } from '../waveform/span.ts';

const MOST_EVENTS_SHOWN = 8;

/** The gravest thing that a stream did, in a word or two. */
export function troubleIn({ lost, reordered, clock_breaks, slips, bursts }: StreamFindings): string | undefined {
  const troubles = {
    'lost packets': lost,
    slipped: slips.length,
    'clock broke': clock_breaks,
    bursts: bursts.length,
    reordered,
  };
  return Object.entries(troubles).find(([, count]) => count > 0)?.[0];
}

export function callFacts({ measurements, sources }: Report, call: ReportCall): Fact[] {
  const turns = measurements.filter((turn) => turn.call === call.call);
  const media = `${call.codec}, ${call.sample_rate_hz} Hz${call.played_out ? '' : `, ${call.frame_period_ms} ms frames`}`;
  const paced = call.codec !== NO_CODEC && !call.played_out;
  return [
    ['Source', sources[call.source].name],
    ['Caller', call.caller],
    ['Turns', `${turns.filter(isReported).length} of ${turns.length} reported`],
    ['Audio', call.codec === NO_CODEC ? 'none' : media],
    ['Network profile', call.profile],
    [
      'Round trip',
      call.rtcp_round_trip_ms === undefined ? undefined : `${milliseconds(call.rtcp_round_trip_ms)}, by RTCP`,
    ],
    ["Caller's pacing", paced ? `at most ${milliseconds(call.worst_pacing_ms, 'estimate', 2)} off time` : undefined],
  ];
}

/** With `showAt`, each event leads to its place in the inspector. */
export function streamFacts(findings: StreamFindings, showAt?: (atNs: number) => void): Fact[] {
  const { packets, lost, longest_loss, reordered, jitter_ms, least_buffer_ms, clock_breaks } = findings;
  function events<Event extends { at_ns: number }>(all: Event[], size: (event: Event) => string): ComponentChildren {
    if (all.length === 0) return 'none';
    const shown = all.slice(0, MOST_EVENTS_SHOWN).map((event, index) => (
      <span key={index}>
        <ZoomLink text={clockText(event.at_ns, 2)} atNs={event.at_ns} zoomTo={showAt} />{' '}
        <span class="muted">{size(event)}</span>
      </span>
    ));
    return (
      <span class="events">
        {shown}
        {all.length > shown.length && <span class="muted">and more</span>}
      </span>
    );
  }
  const losses = `${lost} lost (${percent(lost / (packets + lost))}, at most ${longest_loss} in a row)`;
  return [
    ['Packets', `${packets} received, ${lost > 0 ? losses : 'none lost'}, ${reordered || 'none'} reordered`],
    [
      'Jitter',
      `mean ${milliseconds(jitter_ms.mean, 'estimate', 2)}, at most ${milliseconds(jitter_ms.max, 'estimate', 2)}`,
    ],
    ['Least buffer', `${milliseconds(least_buffer_ms)} would have played it with no gap`],
    ['Its clock broke', clock_breaks > 0 ? counted(clock_breaks, 'time') : undefined],
    ['Slips', events(findings.slips, ({ by_ms }) => `${milliseconds(by_ms, 'estimate', 0)} behind`)],
    ['Bursts', events(findings.bursts, ({ ahead_ms }) => `${milliseconds(ahead_ms, 'estimate', 0)} ahead`)],
    ['Speech cut off', events(findings.cut_offs, ({ level_dbov }) => `at ${levelText(level_dbov)} dBov`)],
  ];
}
