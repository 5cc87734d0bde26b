import type { Command } from 'commander';
import { ratesText } from '../../../engine/lines/device/rates.ts';
import { print, printJson, remark } from '../output.ts';
import { table } from '../views/table.ts';

export function devicesCommand(program: Command): void {
  program
    .command('devices')
    .summary('list the audio interfaces')
    .description('Lists the audio interfaces. Give a name, or a part that fits only one, as device:NAME or --device.')
    .option('--json', 'print JSON, one device a line')
    .action(async ({ json }: { readonly json?: boolean }) => {
      const { devices: found, advice } = await (await import('../../jobs/devices.ts')).devices();
      const rows = found.map((one) => [
        one.name,
        one.host_api,
        `${one.input_channels}`,
        `${one.output_channels}`,
        ratesText(one),
      ]);
      if (json) found.forEach(printJson);
      else if (found.length > 0) print(table([['Name', 'Host API', 'In', 'Out', 'kHz (* default)'], ...rows], [2, 3]));
      if (advice) remark(advice);
    });
}
