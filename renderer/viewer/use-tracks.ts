import type { CallTracks } from '../../engine/capture/track.ts';
import { type Async, useAsync } from '../components/use-async.ts';
import type { RunSource } from './source.ts';

/** The one call that is kept between views: an hour of audio is too much to fetch twice, or to keep many of. */
const lastLoaded = new WeakMap<object, { call: number; tracks: CallTracks }>();

export function useTracks({ reports, loadCall }: RunSource, call: number): Async<CallTracks> {
  const kept = lastLoaded.get(reports);
  const loaded = useAsync(async () => {
    if (kept?.call === call) return kept.tracks;
    if (!loadCall) throw new Error('This report comes without its calls.');
    const tracks = await loadCall(call);
    lastLoaded.set(reports, { call, tracks });
    return tracks;
  }, [reports, call]);
  return kept?.call === call ? { state: 'done', value: kept.tracks } : loaded;
}
