import type { JSX } from 'preact';
import { Button } from '../components/button.tsx';
import { running } from './state.ts';
import type { Task } from './use-task.ts';

/** Submits its form to start a task, and stops the task while it runs. */
export function TaskButton({ task, children }: { task: Task<unknown>; children: string }): JSX.Element {
  return task.isRunning ? (
    <Button
      key="stop"
      kind="danger"
      icon="stop"
      disabled={task.now.state === 'stopping'}
      onClick={() => running.get()?.stop()}
    >
      {task.now.state === 'stopping' ? 'Stopping…' : 'Stop'}
    </Button>
  ) : (
    <Button
      key="start"
      kind="primary"
      icon="play"
      type="submit"
      disabled={task.blocked !== undefined}
      title={task.blocked}
    >
      {children}
    </Button>
  );
}
