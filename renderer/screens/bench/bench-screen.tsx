import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../../app/bridge.ts';
import { place, running } from '../../app/state.ts';
import { valueOr } from '../../app/use-stored.ts';
import { Button } from '../../components/button.tsx';
import { Notice } from '../../components/states.tsx';
import { Tabs } from '../../components/tabs.tsx';
import { useAsync } from '../../components/use-async.ts';
import { useDraft } from '../../form/use-form.ts';
import { EchoStep } from './echo-step.tsx';
import { InterfaceStep } from './interface-step.tsx';
import { LevelsStep } from './levels-step.tsx';
import { PhoneStep } from './phone-step.tsx';

const STEPS = [
  { id: 'levels', title: '1. Wire it up', View: LevelsStep },
  { id: 'interface', title: '2. Calibrate the interface', View: InterfaceStep },
  { id: 'phone', title: '3. Test a phone', View: PhoneStep },
  { id: 'echo', title: 'A path that echoes', View: EchoStep },
] as const;

export function BenchScreen(): JSX.Element {
  const draft = useDraft();
  const [step, setStep] = useState<(typeof STEPS)[number]['id']>('levels');
  const [searches, setSearches] = useState(0);
  // Listing opens each device, which a job that is under way might feel.
  const busy = running.use() !== undefined;
  const listed = useAsync(async () => (busy ? undefined : ask('devices', undefined)), [searches]);
  const devices = valueOr(listed, undefined)?.devices ?? [];
  const fault = listed.state === 'failed' ? listed.message : valueOr(listed, undefined)?.advice;
  const visible = place.use() === 'bench';
  return (
    <>
      <div class="toolbar">
        <Tabs label="Steps" tabs={STEPS} current={step} onChange={setStep} />
        <span class="grow" />
        <Button
          kind="quiet"
          icon="search"
          disabled={busy || listed.state === 'busy'}
          onClick={() => setSearches(searches + 1)}
        >
          {listed.state === 'busy' ? 'Looking for devices…' : 'Look for devices'}
        </Button>
      </div>
      {fault && step !== 'echo' && <Notice tone="warn">{fault}</Notice>}
      {STEPS.map(({ id, View }) => (
        <div key={id} class="columns step" hidden={id !== step}>
          <View draft={draft} devices={devices} inView={visible && id === step} />
        </div>
      ))}
    </>
  );
}
