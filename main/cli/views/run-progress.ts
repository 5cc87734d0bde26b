import { verdictLine } from '../../../engine/cases/summary.ts';
import { counted } from '../../../engine/report/words.ts';
import type { RunEvent } from '../../jobs/call-events.ts';
import { StatusLine } from '../status-line.ts';
import { turnLine } from './report.ts';

/** Shows a run of calls on standard error as it goes: a line for each turn, and a status under them. */
export class RunProgress {
  readonly #status = new StatusLine();
  readonly #states = new Map<number, string>();
  readonly #failures = new Set<string>();
  #calls = 0;
  #ended = 0;

  readonly show = (event: RunEvent): void => {
    const status = this.#status;
    if (event.type === 'calibrating')
      status.remark(`Calibrating this host, which takes a few seconds: ${event.conditions}`);
    else if (event.type === 'swept') status.show(`Calibrating: ${event.done} of ${event.total} turns`);
    else if (event.type === 'waiting') status.remark(`Waiting for a call to ${event.address}`);
    else if (event.type === 'remark') status.remark(event.text);
    else if (event.type === 'turn') status.remark(turnLine(event.outcome, event.upperBound));
    else if (event.type === 'verdict') status.remark(`  ${verdictLine(event.verdict)}`);
    else if (event.type === 'analysing') status.show('Analysing');
    else if (event.type === 'state') this.#showState(event);
    else if (event.type === 'started') {
      this.#calls = event.calls;
      const turns = event.turns > 0 ? ` of ${counted(event.turns, 'turn')}` : '';
      status.remark(`Calling ${event.target}: ${counted(event.calls, 'call')}${turns}`);
    }
  };

  finish(): void {
    this.#status.show('');
  }

  #showState(event: RunEvent & { type: 'state' }): void {
    if (event.state === 'ended') {
      this.#states.delete(event.call);
      this.#ended++;
      // A hundred calls that fail alike need saying once. The report counts them.
      if (event.failure && !this.#failures.has(event.failure))
        this.#status.remark(`  call ${event.call}: ${event.failure}`);
      if (event.failure) this.#failures.add(event.failure);
    } else {
      this.#states.set(event.call, 'turn' in event ? `${event.state} in turn ${event.turn}` : event.state);
    }
    const [only] = this.#states;
    const active = this.#states.size === 1 ? `call ${only[0]} is ${only[1]}` : `${this.#states.size} under way`;
    this.#status.show(`${this.#ended} of ${counted(this.#calls, 'call')} done, ${active}`);
  }
}
