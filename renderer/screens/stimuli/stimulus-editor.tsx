import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { durationMs, samplesIn } from '../../../engine/time.ts';
import type { AnnotateStimulusOptions, ListedStimulus } from '../../../main/jobs/stimuli-options.ts';
import { ask } from '../../app/bridge.ts';
import { attempt, storeChanged } from '../../app/state.ts';
import { valueOr } from '../../app/use-stored.ts';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Field } from '../../components/field.tsx';
import { Busy, Failure } from '../../components/states.tsx';
import { useAsync } from '../../components/use-async.ts';
import { usePlayer } from '../../viewer/waveform/player.ts';
import { WaveformView } from '../../viewer/waveform/waveform-view.tsx';

export function StimulusEditor({ stimulus }: { stimulus: ListedStimulus }): JSX.Element {
  const { id, sample_rate_hz: rateHz, command_start_sample: command } = stimulus;
  const opened = useAsync(() => ask('openStimulus', { stimulus: id }), []);
  const audio = valueOr(opened, undefined)?.audio;
  const player = usePlayer();
  // The speech end sets t0 of every later run, so a stray click must not move it: it takes Save.
  const [draft, setDraft] = useState<number>();
  const [removing, setRemoving] = useState(false);
  const endSample = draft ?? stimulus.speech_end_sample;
  const asText = (sample: number): string => durationMs(sample, rateHz).toFixed(3);

  const annotate = (change: Omit<AnnotateStimulusOptions, 'stimulus'>): void =>
    attempt(async () => {
      await ask('annotateStimulus', { stimulus: id, ...change });
      setDraft(undefined);
      storeChanged();
    });
  const play = (from: number, to?: number): void =>
    audio && player.play({ ...audio, samples: audio.samples.slice(0, to).fill(0, 0, from) });
  const remove = (): void => attempt(() => ask('removeStimulus', { stimulus: id }).then(storeChanged));

  return (
    <section class="editor" aria-label="Chosen stimulus">
      <div class="toolbar">
        <h2 class="clip">{id}</h2>
        <span class="divider" />
        {player.positionMs === undefined ? (
          <Button kind="quiet" icon="play" onClick={() => play(0)}>
            Listen
          </Button>
        ) : (
          <Button kind="quiet" icon="stop" onClick={player.stop}>
            Silence
          </Button>
        )}
        <Button kind="quiet" onClick={() => play(0, endSample + 1)}>
          Up to the mark
        </Button>
        <Button kind="quiet" onClick={() => play(endSample + 1)}>
          After the mark
        </Button>
        <span class="grow" />
        {stimulus.origin === 'imported' && (
          <Button kind="danger" icon="trash" label="Remove from the library" onClick={() => setRemoving(true)} />
        )}
      </div>
      {opened.state === 'busy' && <Busy title="Reading the sound" />}
      {opened.state === 'failed' && <Failure title="This stimulus cannot be read" detail={opened.message} />}
      {audio && (
        <WaveformView
          class="grow"
          colour="caller"
          label={`Waveform of ${id}`}
          audio={audio}
          markerSample={endSample}
          onMarker={setDraft}
          playheadMs={player.positionMs}
        />
      )}
      <footer class="row">
        <Field label="Speech ends (ms)">
          <input
            type="number"
            step="any"
            min={0}
            value={asText(endSample)}
            onChange={({ currentTarget }) =>
              currentTarget.value && setDraft(samplesIn(currentTarget.valueAsNumber, rateHz))
            }
          />
        </Field>
        <Button
          kind="primary"
          disabled={endSample === stimulus.speech_end_sample}
          onClick={() => annotate({ speechEndMs: durationMs(endSample, rateHz) })}
        >
          Save
        </Button>
        <Button
          disabled={!stimulus.moved && draft === undefined}
          title="Back to Turnscope's own annotation"
          onClick={() => annotate({ reset: true })}
        >
          Reset
        </Button>
        <p class="grow small muted">
          Latency counts from the mark. Drag it, or scroll to zoom. Stored runs keep the mark that they had.
        </p>
        <Field label="Command starts (ms)">
          <input
            type="number"
            step="any"
            min={0}
            placeholder="no wake word"
            value={command === undefined ? '' : asText(command)}
            onChange={({ currentTarget }) =>
              annotate({ commandStartMs: currentTarget.value ? currentTarget.valueAsNumber : null })
            }
          />
        </Field>
      </footer>
      {removing && (
        <Dialog title={`Remove ${id}?`} onClose={() => setRemoving(false)}>
          <p>The library's copy is deleted for good. Runs that played it keep their own.</p>
          <div class="row actions">
            <Button kind="danger" onClick={remove}>
              Remove
            </Button>
          </div>
        </Dialog>
      )}
    </section>
  );
}
