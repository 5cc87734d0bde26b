import type { JSX, RefObject } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { VariantName } from '../../../engine/analysis/settings.ts';
import type { CallTracks } from '../../../engine/capture/track.ts';
import { NS_PER_MS } from '../../../engine/time.ts';
import { useSize } from '../../components/use-size.ts';
import { usePlayer } from '../waveform/player.ts';
import { around, holds, instantAt, lengthNs, panned, type Span, shareOf, spanning, zoomed } from '../waveform/span.ts';
import { type Cursors, type ScopeState, selectionOf } from './draw-scope.ts';
import type { Exhibit, Steps } from './exhibit.ts';
import { type Commands, KeyHelp, useKeys } from './keys.tsx';
import { soundOf } from './listen.ts';
import { Overview } from './overview.tsx';
import { Readout } from './readout.tsx';
import { callScene } from './scene.ts';
import { type Pointer, Scope } from './scope.tsx';
import { StageToolbar } from './stage-toolbar.tsx';
import { useView } from './use-view.ts';

interface StageProps {
  readonly exhibit: Exhibit;
  readonly tracks: CallTracks;
  readonly noun: string;
  readonly steps: Steps;
  readonly audioNote: string | undefined;
  /** Is given the way to zoom to a sample, for the details beside the stage. */
  readonly zoom: RefObject<((instantNs: number) => void) | undefined>;
  readonly onThreshold?: (variant: VariantName, levelDbov: number) => void;
}

const SAMPLES_IN_CLOSE_UP = 80;
const SAMPLES_IN_SLICE = 2 ** 20;
const HINT = 'Wheel to zoom, drag to pan, Shift drag to select. Press ? for the keys.';

/** One call on a time axis, with its toolbar, overview and readout. */
export function Stage({ exhibit, tracks, noun, steps, audioNote, zoom, onThreshold }: StageProps): JSX.Element {
  const scene = useMemo(() => callScene(tracks, exhibit.depthMs), [tracks, exhibit.depthMs]);
  const marks = useMemo(() => exhibit.marks(tracks), [exhibit, tracks]);
  const { limits, hasAudio } = scene;
  const focus = marks.focus ?? limits;
  const view = useView(focus, limits);
  const player = usePlayer();
  const [cursors, setCursors] = useState<Cursors>({});
  const [lanes, setLanes] = useState({ showLevel: true, asPlayed: false });
  const [pointer, setPointer] = useState<Pointer>();
  const [helping, setHelping] = useState(false);
  const frame = useRef<HTMLDivElement>(null);
  const latest = useRef({ tracks, playedFromNs: 0 }).current;

  useLayoutEffect(() => {
    view[latest.tracks === tracks ? 'glide' : 'jump'](() => focus);
    latest.tracks = tracks;
    player.stop();
    setCursors({});
  }, [exhibit.id, tracks]);
  useLayoutEffect(() => {
    // Someone who is going along the tabs by keyboard keeps their place there.
    if (!document.activeElement?.matches('[role="tab"]:focus-visible'))
      frame.current?.querySelector('canvas')?.focus({ focusVisible: false });
  }, []);
  // Before the first zoom out needs them, and in slices, so that an hour of audio does not hold up the pointer.
  useEffect(() => {
    let timer = setTimeout(function readOn() {
      if (![scene.caller, scene.agent].every((track) => track.readLevels(SAMPLES_IN_SLICE))) timer = setTimeout(readOn);
    });
    return () => clearTimeout(timer);
  }, [tracks]);
  const hidden = useSize(frame).width === 0;
  useLayoutEffect(player.stop, [hidden]);

  const selection = selectionOf(cursors);
  const [start, end] = marks.markers.filter(({ major }) => major);
  const zoomTo = (instantNs: number): void =>
    view.glide(() => around(instantNs, SAMPLES_IN_CLOSE_UP * scene.agent.sampleNs));
  zoom.current = zoomTo;

  /** Keys zoom about a cursor or an end of the figure if one is in view, since the middle is usually silence. */
  function zoomBy(factor: number): void {
    view.glide((span) => {
      const anchorNs = [cursors.A, end?.atNs, start?.atNs].find((ns) => ns !== undefined && holds(span, ns));
      return zoomed(span, factor, anchorNs === undefined ? 0.5 : shareOf(span, anchorNs), limits);
    });
  }

  function play(): void {
    const inView = view.goal();
    const awayFromFocus = lengthNs(inView) > 1.5 * lengthNs(focus) || !holds(focus, instantAt(inView, 0.5));
    const span: Span = selection ?? (awayFromFocus ? inView : focus);
    latest.playedFromNs = span.fromNs;
    player.play(soundOf(scene.caller, span), soundOf(scene.played, span));
  }

  const commands: Commands = {
    ...steps,
    play: hasAudio ? (player.positionMs === undefined ? play : player.stop) : undefined,
    zoomIn: () => zoomBy(1 / 2),
    zoomOut: () => zoomBy(2),
    earlier: () => view.glide((span) => panned(span, -0.2, limits)),
    later: () => view.glide((span) => panned(span, 0.2, limits)),
    fitFocus: marks.focus && (() => view.glide(() => focus)),
    fitCall: () => view.glide(() => limits),
    toStart: start && (() => zoomTo(start.atNs)),
    toEnd: end && (() => zoomTo(end.atNs)),
    cursorA: () => setCursors({ ...cursors, A: instantAt(view.goal(), 0.5) }),
    cursorB: () => setCursors({ ...cursors, B: instantAt(view.goal(), 0.5) }),
    fitCursors: selection && (() => view.glide(() => spanning([selection.fromNs, selection.toNs], 0.1))),
    clearCursors: () => setCursors({}),
    level: hasAudio ? () => setLanes({ ...lanes, showLevel: !lanes.showLevel }) : undefined,
    timing: tracks.playedOut ? undefined : () => setLanes({ ...lanes, asPlayed: !lanes.asPlayed }),
    help: () => setHelping(true),
  };
  useKeys(commands, frame);

  const playheadNs = player.positionMs === undefined ? undefined : latest.playedFromNs + player.positionMs * NS_PER_MS;
  const state: ScopeState = {
    scene,
    marks,
    waits: exhibit.waits,
    span: view.span,
    cursors,
    playheadNs,
    ...lanes,
    showLevel: lanes.showLevel && hasAudio,
  };
  // It stays as it is while the view moves, so a command must ask for the view as it runs.
  const toolbar = useMemo(
    () => <StageToolbar commands={commands} state={state} noun={noun} />,
    [scene, marks, steps, noun, cursors, lanes, playheadNs === undefined],
  );
  const label = [`Waveforms of ${exhibit.title}`, ...marks.brackets.map(({ text }) => text)].join('; ');
  return (
    <div class="stage" ref={frame}>
      {toolbar}
      <Scope
        state={state}
        label={label}
        view={view}
        onCursors={setCursors}
        onHover={setPointer}
        onThreshold={onThreshold}
      />
      <Overview scene={scene} waits={exhibit.waits} view={view} playheadNs={playheadNs} />
      <Readout state={state} pointer={pointer} idleText={audioNote ?? HINT} />
      {helping && <KeyHelp noun={noun} onClose={() => setHelping(false)} />}
    </div>
  );
}
