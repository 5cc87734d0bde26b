import { ask, type OptionsOf } from '../../app/bridge.ts';
import { Shared } from '../../app/shared-state.ts';
import { storeChanged } from '../../app/state.ts';

export const chosenStimulus = new Shared<string | undefined>(undefined);

/** Adds files or a recording to the library, and shows the first. */
export async function importStimuli(source: OptionsOf<'importStimuli'>): Promise<void> {
  const [first] = await ask('importStimuli', source);
  chosenStimulus.set(first?.id);
  storeChanged();
}
