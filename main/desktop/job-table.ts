// The jobs that the window can run. They are the terminal's own, and each checks its options as they arrive.
import * as z from 'zod';
import type { AnalyzeEvent } from '../jobs/analyze-options.ts';
import type { JobControl } from '../jobs/job.ts';
import { expiredOptionsSchema } from '../jobs/library-options.ts';
import type { ExportOptions } from '../jobs/reports/options.ts';
import { printPdf } from './main-link.ts';
import { checked, type JobTable } from './serve-job.ts';

const measuring = () => import('../jobs/measure.ts');
const cases = () => import('../jobs/cases.ts');
const devices = () => import('../jobs/devices.ts');
const opened = () => import('../jobs/opened-run.ts');
const stimuli = () => import('../jobs/stimuli.ts');
const keys = () => import('../../engine/report/signing/keys.ts');
const library = () => import('../jobs/library.ts');
const saved = () => import('../jobs/saved.ts');
const runs = () => import('../library/runs.ts');

/** Each gets a process of its own, and keeps the machine awake. */
export const TASKS = {
  measure: async () => (await measuring()).measure,
  bargeIn: async () => (await import('../jobs/barge-in.ts')).bargeIn,
  cases: async () => (await cases()).cases,
  respond: async () => (await import('../jobs/respond.ts')).respond,
  calibrate: async () => (await import('../jobs/calibrate.ts')).calibrate,
  meter: async () => (await devices()).meter,
  calibrateDevice: async () => (await devices()).calibrateDevice,
  echo: async () => (await import('../jobs/echo.ts')).echo,
  bench: async () => (await import('../jobs/bench.ts')).bench,

  async exportReport() {
    const { exportReport } = await import('../jobs/reports/export.ts');
    return (options: ExportOptions, control: JobControl<AnalyzeEvent>) => exportReport(options, control, printPdf);
  },
  verify: async () => (await import('../jobs/reports/verify.ts')).verify,
  compare: async () => (await import('../jobs/reports/compare.ts')).compare,
  check: async () => (await import('../jobs/reports/check.ts')).check,
} satisfies JobTable;

/** These share one process, which stays warm. */
export const QUERIES = {
  hostsToConfirm: async () => (await measuring()).hostsToConfirm,
  listCases: async () => checked(z.undefined(), (await cases()).listCases),
  async listFaults() {
    const { FAULTS } = await import('../../calibration/responder/sip/faults.ts');
    return checked(z.undefined(), () => FAULTS.map(({ name }) => name));
  },
  calibrations: async () => checked(z.undefined(), (await import('../../calibration/store.ts')).storedCalibrations),
  devices: async () => checked(z.undefined(), (await devices()).devices),
  interfaceCalibrations: async () => checked(z.undefined(), (await devices()).interfaceCalibrations),

  openRun: async () => (await opened()).openRun,
  loadCall: async () => (await opened()).loadCall,
  rejudge: async () => (await opened()).rejudge,
  closeRun: async () => (await opened()).closeRun,

  importToLibrary: async () => (await library()).importToLibrary,
  listRuns: async () => checked(z.undefined(), (await runs()).libraryRuns),
  hasRuns: async () => checked(z.undefined(), (await runs()).hasRuns),
  saveNotes: async () => (await import('../library/notes.ts')).saveNotes,
  retention: async () => checked(z.undefined(), (await library()).retentionDays),
  setRetention: async () => checked(expiredOptionsSchema, (await library()).setRetention),
  expiredRuns: async () => (await library()).expiredRuns,

  savedTargets: async () => checked(z.undefined(), (await saved()).savedTargets),
  openSaved: async () => checked(z.string(), (await saved()).openSaved),
  save: async () => (await saved()).save,
  removeTarget: async () => checked(z.string(), (await saved()).removeTarget),

  signFile: async () => (await import('../jobs/reports/sign.ts')).signFile,
  publicKey: async () => checked(z.undefined(), (await keys()).ownPublicKeyText),
  trustKey: async () => checked(z.string(), (await keys()).trust),

  listStimuli: async () => (await stimuli()).listStimuli,
  openStimulus: async () => (await stimuli()).openStimulus,
  importStimuli: async () => (await stimuli()).importStimuli,
  annotateStimulus: async () => (await stimuli()).annotateStimulus,
  removeStimulus: async () => (await stimuli()).removeStimulus,
} satisfies JobTable;
