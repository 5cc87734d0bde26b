import type { JSX } from 'preact';
import { capitalised } from '../../../engine/report/words.ts';
import { Button } from '../../components/button.tsx';
import type { IconName } from '../../components/icon.tsx';
import { type ScopeState, selectionOf } from './draw-scope.ts';
import { type CommandName, type Commands, keyName } from './keys.tsx';

interface StageToolbarProps {
  readonly commands: Commands;
  readonly state: ScopeState;
  readonly noun: string;
}

export function StageToolbar({ commands, state, noun }: StageToolbarProps): JSX.Element {
  const button = (
    command: CommandName,
    does: string,
    look: { icon?: IconName; text?: string; pressed?: boolean },
  ): JSX.Element => (
    <Button
      kind="quiet"
      icon={look.icon}
      label={look.text ? undefined : does}
      title={`${does} (${keyName(command)})`}
      pressed={look.pressed}
      disabled={!commands[command]}
      onClick={commands[command]}
    >
      {look.text}
    </Button>
  );
  const [start, end] = state.marks.markers.filter(({ major }) => major);
  const playing = state.playheadNs !== undefined;
  const sound = selectionOf(state.cursors) ? 'Play between the cursors' : `Play the ${noun}`;
  return (
    // A click leaves the focus where it was, so that Space still plays and does not press the button again.
    <div class="toolbar" role="toolbar" aria-label="Inspector" onMouseDown={(event) => event.preventDefault()}>
      {button('previous', `Previous ${noun}`, { icon: 'previous' })}
      {button('next', `Next ${noun}`, { icon: 'next' })}
      {button('nextFlagged', `Next flagged ${noun}`, { icon: 'flag' })}
      <span class="divider" />
      {button(
        'play',
        playing ? 'Stop' : sound,
        playing ? { icon: 'stop', text: 'Stop' } : { icon: 'play', text: 'Play' },
      )}
      <span class="divider" />
      {button('zoomOut', 'Zoom out', { icon: 'minus' })}
      {button('zoomIn', 'Zoom in', { icon: 'plus' })}
      {button('fitCall', 'Fit the call', { text: 'Call' })}
      {button('fitFocus', `Fit the ${noun}`, { text: capitalised(noun) })}
      {start && button('toStart', `Zoom to the sample at ${start.label}`, { text: start.label })}
      {end && button('toEnd', `Zoom to the sample at ${end.label}`, { text: end.label })}
      <span class="grow" />
      {commands.timing &&
        button('timing', "Place the agent's audio where it plays", { text: 'As played', pressed: state.asPlayed })}
      {button('level', 'Show the level and the thresholds', { text: 'Level', pressed: state.showLevel })}
      {button('help', 'Keys and pointer', { icon: 'keyboard' })}
    </div>
  );
}
