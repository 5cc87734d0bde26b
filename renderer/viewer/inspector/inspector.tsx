import type { ComponentChildren, JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { VariantName } from '../../../engine/analysis/settings.ts';
import type { CallTracks } from '../../../engine/capture/track.ts';
import type { Report } from '../../../engine/report/schema.ts';
import { Busy, Failure } from '../../components/states.tsx';
import type { RunSource } from '../source.ts';
import { useTracks } from '../use-tracks.ts';
import type { Exhibit, Place, Steps } from './exhibit.ts';
import { Stage } from './stage.tsx';

/** What the inspector of one kind of report is given. Until the user has chosen a place, it picks its own. */
export interface ReportInspectorProps {
  readonly source: RunSource;
  readonly report: Report;
  readonly place: Place | undefined;
  readonly onOpen: (place: Place) => void;
}

interface InspectorProps {
  readonly source: RunSource;
  readonly exhibit: Exhibit;
  /** What `steps` go through, such as `turn`. */
  readonly noun: string;
  readonly steps: Steps;
  readonly onThreshold?: (variant: VariantName, levelDbov: number) => void;
  /** The list of exhibits. */
  readonly children: ComponentChildren;
}

export function Inspector({ source, exhibit, children, ...rest }: InspectorProps): JSX.Element {
  const loading = useTracks(source, exhibit.call);
  const zoom = useRef<(instantNs: number) => void>(undefined);
  // The last call stays, faded, while the next one loads, so that the toolbar keeps its focus.
  const shown = useRef<{ exhibit: Exhibit; tracks: CallTracks }>(undefined);
  if (loading.state === 'done') shown.current = { exhibit, tracks: loading.value };
  return (
    <div class="inspector">
      <div class="stage" aria-busy={loading.state === 'busy'}>
        {loading.state === 'failed' ? (
          <Failure title={`Call ${exhibit.call} cannot be opened`} detail={loading.message} />
        ) : shown.current ? (
          <Stage {...shown.current} {...rest} zoom={zoom} audioNote={source.audioNote} />
        ) : (
          <Busy title={`Opening call ${exhibit.call}…`} />
        )}
      </div>
      <aside class="side" aria-label="Details">
        <div class="details">
          <h2 aria-live="polite">{exhibit.title}</h2>
          {exhibit.details((instantNs) => zoom.current?.(instantNs))}
        </div>
        {children}
      </aside>
    </div>
  );
}
