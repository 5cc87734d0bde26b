// The window's bench, and its runs through a device, on virtual interfaces.
import { expect, test } from 'vitest';
import { withFarEnd } from './support/audio/calls.ts';
import { startPhone, withHandset } from './support/audio/phone.ts';
import { RIG_NEEDS, RIG_TEST } from './support/audio/rig.ts';
import { hostStalled, scratch } from './support/cli.ts';
import { describeWindow, withWindow } from './support/describe-window.ts';
import { describeWith } from './support/needs.ts';
import { BARESIP } from './support/peers.ts';
import { goTo } from './support/window.ts';

describeWith([...RIG_NEEDS, ...BARESIP], 'with virtual interfaces', () => {
  describeWindow('the window', () => {
    test('shows a run with no reference channel and no calibration as an upper bound', RIG_TEST, () =>
      withFarEnd(({ env }) =>
        withWindow(
          env.TURNSCOPE_HOME,
          [],
          async ({ page }) => {
            await page.getByLabel('Target', { exact: true }).fill('device:desk');
            await page.getByLabel('Turns in each').fill('1');
            await page.locator('summary', { hasText: 'Timing' }).click();
            await page.getByLabel('Greeting wait').fill('0');
            await page.getByLabel('Patience').fill('0');
            await page.getByRole('form', { name: 'Set-up' }).getByRole('button', { name: 'Measure' }).click();
            await page.getByRole('tab', { name: 'Results' }).waitFor();
            if (await page.getByText('audio interface glitch').count()) throw hostStalled();
            expect(await page.locator('.median strong').first().textContent()).toMatch(/^≤ \d+\.\d ms$/);
          },
          env,
        ),
      ),
    );

    test('leads from the meters, through a calibration, to the delay of a phone', RIG_TEST, () =>
      withHandset((rig) =>
        withWindow(
          scratch(),
          [],
          async (window) => {
            const { page } = window;
            const step = page.locator('.step:visible');
            const press = (name) => step.getByRole('button', { name, exact: true }).click();
            const panel = (name) => step.getByRole('region', { name, exact: true });
            const untilShown = async (name) => {
              const stall = step.getByText(/losing samples/);
              await panel(name).or(stall).first().waitFor({ timeout: 90_000 });
              if (await stall.count()) throw hostStalled();
            };
            await goTo(page, 'Bench');
            await step.getByRole('combobox', { name: 'Interface' }).selectOption('desk');
            await step.getByLabel('Reference channel').fill('2');
            await step.getByLabel('Play noise').check();
            await press('Show levels');
            await step.locator('.input-meter', { hasText: /Input 2.*25 dBov/ }).waitFor();
            expect(await step.locator('.input-meter').first().textContent()).toContain('silent');

            await rig.wire('desk:1', 'desk:1', { delaySamples: 480 });
            await page.getByRole('tab', { name: 'Calibrate the interface' }).click();
            await press('Calibrate');
            await untilShown('Impulse response');
            expect(await panel('Calibration').textContent()).toContain('10.000 ms, 480.000 samples');

            await rig.wire('desk:1', 'desk:1', { gain: 0 });
            await page.getByRole('tab', { name: 'Test a phone' }).click();
            await step.getByLabel('Listen at').fill('sip:127.0.0.1:0');
            await step.getByLabel('Markers each way').fill('1');
            await step.getByLabel('Turns to follow').fill('1');
            await press('Start the bench');
            const port = Number(/Port(\d+)/.exec(await panel('Settings').textContent())[1]);
            const phone = await startPhone(rig, { port, dials: true });
            await untilShown('One conversation at two points').finally(phone.stop);
            expect(await panel("The phone's delay").textContent()).toMatch(/Send \+ receive\d+\.\d ms/);
            await press('Open the audio point');
            await page.getByRole('tab', { name: 'Results' }).waitFor();
          },
          rig.env,
        ),
      ),
    );
  });
});
