import type { JSX } from 'preact';
import { Panel } from '../../components/panel.tsx';
import type { Values } from '../../form/model.ts';

type Far = 'loop' | 'phone';

const SOCKET_Y = [50, 80, 130, 160];

function advice(far: Far, air: boolean, channel: string, reference: string): string[] {
  const own = {
    loop: air
      ? 'Point the loudspeaker at the microphone, about 10 cm away, and give that distance.'
      : `Run a cable from output ${channel} to input ${channel}.`,
    phone: air
      ? 'Put the loudspeaker and the microphone at one distance from the phone, and give that distance.'
      : `Wire output ${channel} to the phone's microphone, and its earpiece to input ${channel}.`,
  };
  return [
    own[far],
    reference
      ? `Run a cable from output ${reference} to input ${reference}, and leave it there.`
      : "If there is a spare channel, loop it back and give it as the reference channel. The interface's delay then cancels exactly.",
    "Turn off the interface's direct monitoring.",
  ];
}

function Box({ x, width, height, name }: { x: number; width: number; height: number; name: string }): JSX.Element {
  return (
    <>
      <rect x={x} y={30} width={width} height={height} rx={6} />
      <text x={x + width / 2} y={20} text-anchor="middle">
        {name}
      </text>
    </>
  );
}

function FarSide({ far, air }: { far: Far; air: boolean }): JSX.Element {
  const cables = air
    ? ['M290 50h50m0-5v10h5l8 6v-22l-8 6zM362 43q6 7 0 14M370 39q9 11 0 22', 'M290 80h52a6 6 0 1 0 12 0a6 6 0 1 0-12 0']
    : far === 'loop'
      ? ['M290 50h50a15 15 0 0 1 15 15', 'M290 80h50a15 15 0 0 0 15-15']
      : ['M290 50h130', 'M290 80h130'];
  return (
    <>
      {far === 'phone' && (
        <>
          <path d="M480 100v100H70v-100" stroke-dasharray="2 5" />
          <text x={400} y={192} class="muted">
            SIP and RTP
          </text>
          <Box x={420} width={120} height={70} name="Phone" />
          {['microphone', 'earpiece'].map((name, at) => (
            <text key={name} x={432} y={SOCKET_Y[at] + 4}>
              {name}
            </text>
          ))}
        </>
      )}
      <path class="out" d={cables[0]} />
      <path class="in" d={cables[1]} />
    </>
  );
}

/** What to plug where, for the channels in the form. */
export function Wiring({ far, values }: { far: Far; values: Values }): JSX.Element {
  const typed = (name: string): string => String(values[`device.${name}`] ?? '').trim();
  const [channel, reference] = [typed('channel') || '1', typed('referenceChannel')];
  const air = typed('air') ? typed('air') === 'true' : Boolean(typed('distanceM') || typed('input'));
  const width = far === 'phone' ? 560 : 390;
  const steps = advice(far, air, channel, reference);
  const sockets = [channel, reference].filter(Boolean).flatMap((number) => [`output ${number}`, `input ${number}`]);
  return (
    <Panel title="Wiring">
      <div class="wiring">
        <svg
          class="diagram"
          style={{ width: `${width}px` }}
          viewBox={`0 0 ${width} 210`}
          role="img"
          aria-label={steps[0]}
        >
          <path d="M120 65h50" />
          <Box x={20} width={100} height={70} name="This computer" />
          <text x={70} y={69} text-anchor="middle" class="muted">
            Turnscope
          </text>
          <Box x={170} width={120} height={reference ? 150 : 70} name="Interface" />
          <FarSide far={far} air={air} />
          {reference && <path class="reference" d="M290 130h50a15 15 0 0 1 0 30h-50" />}
          {sockets.map((name, at) => (
            <g key={at}>
              <text x={278} y={SOCKET_Y[at] + 4} text-anchor="end">
                {name}
              </text>
              <rect x={286} y={SOCKET_Y[at] - 4} width={8} height={8} rx={4} />
            </g>
          ))}
        </svg>
        <ol>
          {steps.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ol>
      </div>
    </Panel>
  );
}
