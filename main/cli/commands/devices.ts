import type { Command } from 'commander';
import { print, printJson, remark } from '../output.ts';
import { table } from '../views/table.ts';

export function devicesCommand(program: Command): void {
  program
    .command('devices')
    .summary('list the audio interfaces')
    .description('Lists the audio interfaces. Give a name, or a part that fits only one, as device:NAME or --device.')
    .option('--json', 'print JSON, one device a line')
    .action(async ({ json }: { readonly json?: boolean }) => {
      const { permissionAdvice } = await import('../../../engine/lines/device/devices.ts');
      const found = await (await import('../../jobs/devices.ts')).devices();
      const rows = found.map(({ name, host_api, input_channels, output_channels, rates_hz, default_rate_hz }) => {
        const rates = rates_hz.map((rateHz) => `${rateHz / 1000}${rateHz === default_rate_hz ? '*' : ''}`);
        return [name, host_api, `${input_channels}`, `${output_channels}`, rates.join(' ')];
      });
      if (json) found.forEach(printJson);
      else if (found.length > 0) print(table([['Name', 'Host API', 'In', 'Out', 'kHz (* default)'], ...rows], [2, 3]));
      if (found.some(({ input_channels }) => input_channels > 0)) return;
      const advice = permissionAdvice() ?? 'Plug one in, and close other programs that hold it.';
      remark(`No audio ${found.length > 0 ? 'input' : 'device'} was found. ${advice}`);
    });
}
