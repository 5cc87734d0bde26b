import type { CallTracks } from '../../engine/capture/track.ts';
import { type Async, useAsync } from '../components/use-async.ts';
import type { RunSource } from './source.ts';

/** The one call that is kept between views: an hour of audio is too much to fetch twice, or to keep many of. */
const lastLoaded = new WeakMap<object, { key: string; tracks: CallTracks }>();

export function useTracks({ reports, loadCall, shownReport = 0 }: RunSource, call: number): Async<CallTracks> {
  const key = `${shownReport} ${call}`;
  const kept = lastLoaded.get(reports);
  const loaded = useAsync(async () => {
    if (kept?.key === key) return kept.tracks;
    if (!loadCall) throw new Error('This report comes without its calls.');
    const tracks = await loadCall(call, shownReport);
    lastLoaded.set(reports, { key, tracks });
    return tracks;
  }, [reports, key]);
  return kept?.key === key ? { state: 'done', value: kept.tracks } : loaded;
}
