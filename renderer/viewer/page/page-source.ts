// Reads a run back out of the HTML report that this script is in.
import { inflateSync, strFromU8 } from 'fflate';
import type { CallTracks } from '../../../engine/capture/track.ts';
import { EXACT_MS, unpackCall } from '../../../engine/report/page/call-packing.ts';
import { callElement, DATA_ELEMENT, PART_SEPARATOR, type PageData } from '../../../engine/report/page/page-data.ts';
import type { RunSource } from '../source.ts';

const AUDIO_NOTES: Record<PageData['audio'], string | undefined> = {
  exact: undefined,
  rough: `To keep this file small, its audio is exact only within ${EXACT_MS} ms of each marker.`,
  none: 'The audio was left out of this report.',
};

export function pageData(): PageData {
  return JSON.parse(document.getElementById(DATA_ELEMENT)?.textContent ?? '');
}

async function loadCall(call: number, report: number): Promise<CallTracks> {
  const text = document.getElementById(callElement(report, call))?.textContent;
  if (!text) throw new Error('This report was written without it.');
  const [header, ...parts] = text.split(PART_SEPARATOR).map((part) => {
    const binary = atob(part);
    return inflateSync(new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index)));
  });
  return unpackCall({ header: JSON.parse(strFromU8(header)), parts });
}

export function pageSource(data: PageData): RunSource {
  const withCalls = document.querySelector('script[type="text/plain"]') !== null;
  return { ...data, loadCall: withCalls ? loadCall : undefined, audioNote: AUDIO_NOTES[data.audio] };
}
