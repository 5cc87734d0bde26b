import type { JSX } from 'preact';
import type { LevelsEvent } from '../../../main/jobs/device-options.ts';
import { Meter } from '../../app/meter.tsx';
import { Badge } from '../../components/badge.tsx';
import { Panel } from '../../components/panel.tsx';

export function Meters({ levels }: { levels: LevelsEvent | undefined }): JSX.Element {
  return (
    <Panel title="Inputs">
      {levels?.inputs.map(({ rmsDbov, clipping }, index) => (
        <div key={index} class="row input-meter">
          <span>{`Input ${index + 1}`}</span>
          <Meter label={`Input ${index + 1}`} levelDbov={rmsDbov} />
          {clipping && <Badge tone="bad">clipping</Badge>}
        </div>
      )) ?? <progress aria-label="Opening the interface" />}
    </Panel>
  );
}
