import type { ComponentChildren, JSX } from 'preact';
import { TaskButton } from '../app/task-button.tsx';
import type { Task } from '../app/use-task.ts';
import { Notice } from '../components/states.tsx';
import { CommandLine } from './fields.tsx';
import { type Form, submitting } from './use-form.ts';

interface SetUpProps<Options> {
  readonly title: string;
  /** Sits at the right of the title. */
  readonly aside?: ComponentChildren;
  readonly form: Form<Options>;
  readonly task: Task<unknown>;
  readonly command: string;
  readonly action: string;
  readonly onStart: (options: Options) => void;
  readonly children: ComponentChildren;
}

/** The column in which a task is set up: its fields, the same command for the terminal, and Start or Stop. */
export function SetUp<Options>(props: SetUpProps<Options>): JSX.Element {
  const { title, aside, form, task, command, action, onStart, children } = props;
  return (
    <form class="set-up" aria-label="Set-up" onSubmit={submitting(form, onStart)}>
      <header class="toolbar">
        <h1 class="grow">{title}</h1>
        {aside}
      </header>
      <div class="grow scroll">
        <fieldset class="stack" disabled={task.isRunning}>
          {children}
        </fieldset>
      </div>
      <footer class="stack">
        {form.faults[''] && <Notice tone="bad">{form.faults['']}</Notice>}
        <CommandLine command={command} />
        <TaskButton task={task}>{action}</TaskButton>
      </footer>
    </form>
  );
}
