// The options that say how to read a run, a capture or a recording, for every command that takes one.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { VariantName } from '../../engine/analysis/settings.ts';
import type { Choices } from '../../engine/capture/choices.ts';
import { InputError } from '../../engine/errors.ts';
import type { AnalyzeOptions } from '../jobs/analyze-options.ts';
import { collect, number } from './values.ts';

export interface SourceFlags {
  readonly caller?: string;
  readonly swap?: boolean;
  readonly pair?: boolean;
  readonly referencePoint?: Choices['reference_point'];
  readonly capturedAt?: Choices['captured_at'];
  readonly offset?: number;
  readonly uncertainty?: number;
  readonly evidence?: string;
  readonly name?: string;
  readonly payloadType?: Choices['payload_types'];
  readonly playout?: number;
  readonly variant?: VariantName;
  readonly trace?: string[];
  readonly retryTimeout?: number;
  readonly clockOffset?: number;
}

function payloadType(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, type, codec] = /^(\d{1,3})=(\w+)$/.exec(text.trim()) ?? [];
  if (!codec) throw new InvalidArgumentError('Write it as 96=opus.');
  return { ...earlier, [Number(type)]: codec.toLowerCase() };
}

export function addSourceOptions(command: Command): Command {
  const points = ['host-capture', 'bridge-recording', 'carrier-recording', 'unspecified-recording'];
  return command
    .option('--caller <who>', "the caller's address in a capture, or left or right in a recording")
    .option('--swap', 'take the other side for the caller')
    .option('--pair', "the two files are the caller's and the agent's side of one call")
    .addOption(new Option('--reference-point <name>', 'where it was made').choices(points))
    .addOption(
      new Option('--captured-at <side>', "at the agent's side, figures are lower bounds").choices(['caller', 'agent']),
    )
    .option('--offset <ms>', 'declare what the reference point adds, to have it taken out', number)
    .option('--uncertainty <ms>', 'how far that offset may be off', number)
    .option('--evidence <text>', 'how that offset was found')
    .option('--name <name>', 'a name for the agent, which pools all its calls')
    .option('--payload-type <n=codec>', 'what a payload type is where no SDP says, such as 96=opus', payloadType)
    .option('--playout <ms>', "the de-jitter buffer's depth (default: 40, or the run's own)", number)
    .addOption(
      new Option('--variant <name>', 'the onset rule that gives the figure').choices([
        'sensitive',
        'headline',
        'strict',
      ]),
    )
    .option('--trace <path>', "the agent's trace of the same calls, to join to them (repeatable)", collect)
    .option('--clock-offset <ms>', "the trace's clock minus the run's (default: found from the turns)", number)
    .option('--retry-timeout <ms>', "the agent's timeout for a model: a slower turn is marked as retried", number);
}

function declarationOf({ offset, uncertainty, evidence }: SourceFlags): Choices['declaration'] {
  if (offset !== undefined && uncertainty !== undefined && evidence !== undefined)
    return { offset_ms: offset, uncertainty_ms: uncertainty, evidence };
  if ((offset ?? uncertainty ?? evidence) === undefined) return undefined;
  throw new InputError('A declaration needs all of --offset, --uncertainty and --evidence.');
}

export function sourceOptions(flags: SourceFlags): Omit<AnalyzeOptions, 'paths' | 'out'> {
  const { caller, swap, name, pair, variant } = flags;
  const choices: Choices = {
    caller,
    swap,
    name,
    reference_point: flags.referencePoint,
    captured_at: flags.capturedAt,
    declaration: declarationOf(flags),
    payload_types: flags.payloadType,
  };
  const trace = { retryTimeoutMs: flags.retryTimeout, clockOffsetMs: flags.clockOffset };
  return { choices, pair, variant, playoutMs: flags.playout, joins: flags.trace, trace };
}
