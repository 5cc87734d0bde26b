import { useMemo, useState } from 'preact/hooks';
import { type AnalysisSettings, analysisSettingsSchema, STANDARD_SETTINGS } from '../../engine/analysis/settings.ts';
import type { Report } from '../../engine/report/schema.ts';
import { messageOf } from '../components/use-async.ts';
import type { RunSource } from './source.ts';

interface Answer {
  readonly settings: AnalysisSettings;
  readonly reports: readonly Report[];
  readonly failure?: string;
}

export interface WhatIf {
  /** As last asked for. The reports follow. */
  readonly settings: AnalysisSettings;
  readonly reports: readonly Report[];
  readonly stored: AnalysisSettings;
  readonly changed: boolean;
  readonly busy: boolean;
  readonly failure: string | undefined;
  readonly ask: (settings: AnalysisSettings) => void;
  readonly reset: () => void;
}

function storedSettings([report]: readonly Report[]): AnalysisSettings {
  if (!report) return STANDARD_SETTINGS;
  const stated = analysisSettingsSchema.parse(report.measurement);
  // Audio that was played out states a depth of 0, whatever the setting was.
  return report.measurement.played_out ? { ...stated, playout_target_ms: STANDARD_SETTINGS.playout_target_ms } : stated;
}

/** Judges a run again as settings change. While one request is open, only the latest of those that follow is kept. */
export function useWhatIf({ reports, rejudge }: RunSource): WhatIf {
  const stored = useMemo((): Answer => ({ settings: storedSettings(reports), reports }), [reports]);
  const queue = useMemo(() => ({ wanted: stored.settings, answer: stored, busy: false }), [stored]);
  const [, setVersion] = useState(0);
  const refresh = (): void => setVersion((version) => version + 1);

  async function catchUp(): Promise<void> {
    queue.busy = true;
    while (rejudge && queue.answer.settings !== queue.wanted) {
      const settings = queue.wanted;
      const answer = await rejudge(settings).then(
        (judged): Answer => ({ settings, reports: judged }),
        (error): Answer => ({ settings, reports, failure: messageOf(error) }),
      );
      if (queue.wanted !== stored.settings) queue.answer = answer;
      refresh();
    }
    queue.busy = false;
  }

  function ask(settings: AnalysisSettings): void {
    const asStored = JSON.stringify(settings) === JSON.stringify(stored.settings);
    Object.assign(queue, asStored ? { wanted: stored.settings, answer: stored } : { wanted: settings });
    if (!queue.busy) void catchUp();
    refresh();
  }

  return {
    settings: queue.wanted,
    reports: queue.answer.reports,
    stored: stored.settings,
    changed: queue.wanted !== stored.settings,
    busy: queue.wanted !== queue.answer.settings,
    failure: queue.answer.failure,
    ask,
    reset: () => ask(stored.settings),
  };
}
