import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { levelDbov, SILENCE_DBOV } from '../../../engine/analysis/levels.ts';
import type { Audio } from '../../../engine/audio/audio.ts';
import { Meter } from '../../app/meter.tsx';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Field } from '../../components/field.tsx';
import { Notice } from '../../components/states.tsx';
import { messageOf } from '../../components/use-async.ts';
import { usePlayer } from '../../viewer/waveform/player.ts';
import { WaveformView } from '../../viewer/waveform/waveform-view.tsx';
import { importStimuli } from './import.ts';
import { record } from './microphone.ts';

export function RecordDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const [name, setName] = useState('recording');
  const [take, setTake] = useState<Audio>();
  const [level, setLevel] = useState<number>();
  const [failure, setFailure] = useState<string>();
  const recording = useRef<AbortController>(undefined);
  const player = usePlayer();
  const stop = (): void => recording.current?.abort();
  const fail = (error: unknown): void => setFailure(messageOf(error));
  useEffect(() => stop, []);

  function start(): void {
    recording.current = new AbortController();
    setTake(undefined);
    setFailure(undefined);
    setLevel(SILENCE_DBOV);
    record(recording.current.signal, ({ samples }) => setLevel(Math.round(levelDbov(samples))))
      .then(setTake, fail)
      .finally(() => setLevel(undefined));
  }

  return (
    <Dialog title="Record a stimulus" onClose={onClose}>
      <p class="muted">
        Ask one question, and leave half a second of quiet on each side. Your voice goes into every run that plays it.
      </p>
      <div class="row">
        {level === undefined ? (
          <Button icon="record" onClick={start}>
            {take ? 'Record again' : 'Record'}
          </Button>
        ) : (
          <Button kind="danger" icon="stop" onClick={stop}>
            Stop recording
          </Button>
        )}
        {level !== undefined && <Meter label="Microphone" levelDbov={level} />}
        {take && (
          <Button icon="play" onClick={() => player.play(take)}>
            Listen
          </Button>
        )}
      </div>
      {take && <WaveformView colour="caller" label="The recording" audio={take} playheadMs={player.positionMs} />}
      {failure && <Notice tone="bad">{failure}</Notice>}
      <Field label="Name">
        <input value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </Field>
      <div class="row actions">
        <Button
          kind="primary"
          disabled={!take}
          onClick={() => take && importStimuli({ name, ...take }).then(onClose, fail)}
        >
          Add to the library
        </Button>
      </div>
    </Dialog>
  );
}
