import type { JSX } from 'preact';
import { milliseconds } from '../../../engine/report/words.ts';
import { NS_PER_MS } from '../../../engine/time.ts';
import { levelText } from '../text.ts';
import { around, clockText, instantAt, lengthNs } from '../waveform/span.ts';
import { signalsIn } from './draw-packets.ts';
import type { ScopeState } from './draw-scope.ts';
import { inBand } from './layout.ts';
import { DELAY_STEPS_PER_MS, type Packets } from './scene.ts';
import type { Pointer } from './scope.tsx';

function packetAt({ placed, delays, losses }: Packets, atNs: number): string | undefined {
  const [frame, end] = placed.framesIn({ fromNs: atNs, toNs: atNs });
  if (frame >= end) return undefined;
  const [delay, lost] = [delays, losses].map(({ values }) => values[frame]);
  const behind = `${milliseconds(delay / DELAY_STEPS_PER_MS)} behind its clock`;
  return `packet ${frame + 1}, ${behind}${lost > 0 ? `, after ${lost} lost` : ''}`;
}

function whatIsAt({ scene, span, asPlayed }: ScopeState, { layout, y, share }: Pointer): string | undefined {
  const atNs = instantAt(span, share);
  if (inBand(layout.signals, y)) {
    const near = signalsIn(scene.signals, around(atNs, (10 * lengthNs(span)) / layout.width));
    return near
      .slice(0, 6)
      .map(({ label }) => label)
      .join(', ');
  }
  if (scene.packets && inBand(layout.sent, y)) return packetAt(scene.packets.caller, atNs);
  if (scene.packets && inBand(layout.received, y)) return packetAt(scene.packets.agent, atNs);
  const side = y < layout.brackets.top ? 'caller' : 'agent';
  const track = side === 'agent' && asPlayed ? scene.played : scene[side];
  const sample = track.sampleNear(atNs)?.sample ?? Infinity;
  if (sample >= track.audio.samples.length) return undefined;
  return `${side} sample ${sample} is ${track.audio.samples[sample]}, level ${levelText(track.levelDbovAt(sample))} dBov`;
}

interface ReadoutProps {
  readonly state: ScopeState;
  readonly pointer: Pointer | undefined;
  readonly idleText: string;
}

/** What lies under the pointer, where the cursors are, and how much is in view. */
export function Readout({ state, pointer, idleText }: ReadoutProps): JSX.Element {
  const { span, cursors } = state;
  const under = pointer && [clockText(instantAt(span, pointer.share), 6), whatIsAt(state, pointer)].filter(Boolean);
  const widthMs = lengthNs(span) / NS_PER_MS;
  return (
    <footer class="readout small">
      <span class="grow clip muted" title={idleText}>
        {under?.join(' · ') ?? idleText}
      </span>
      <output class="row" aria-label="Cursors">
        {Object.entries(cursors).map(([name, atNs]) => (
          <span key={name}>
            <span class="muted">{name}</span> {clockText(atNs, 6)}
          </span>
        ))}
        {cursors.A !== undefined && cursors.B !== undefined && (
          <b>B − A = {milliseconds((cursors.B - cursors.A) / NS_PER_MS, 'estimate', 3)}</b>
        )}
      </output>
      <span class="muted in-view">{widthMs < 1000 ? milliseconds(widthMs) : clockText(lengthNs(span), 1)} in view</span>
    </footer>
  );
}
