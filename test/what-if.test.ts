import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from './support/cli.ts';
import { describeWindow, withWindow } from './support/describe-window.ts';
import { captureBytes } from './support/pcap.ts';
import { burst, Side, speech } from './support/scene.ts';
import { dress } from './support/window.ts';
import { packetsOf, rtpOf } from './support/wire-call.ts';

/** Two replies, after 500 and 700 ms, whose first 200 ms are a murmur at −42 dBov. */
async function murmuringCall(path) {
  const [caller, agent] = [new Side(20_000), new Side(20_000)];
  for (const [turn, waitMs] of [500, 700].entries()) {
    const onsetMs = caller.add(500 + 10_000 * turn, await speech('who-is-this')) + waitMs;
    agent.add(onsetMs, burst(200, 1, -42));
    agent.add(onsetMs + 200, burst(3000, 2, -12));
  }
  const party = async (side, ssrc) => ({ host: `192.0.2.${ssrc}`, port: 10_000, packets: await rtpOf(side, { ssrc }) });
  writeFileSync(path, captureBytes(packetsOf({ caller: await party(caller, 1), agent: await party(agent, 2) })));
  return path;
}

describeWindow('what-if', () => {
  test('a threshold dragged over a murmur moves every turn past it, until it is reset', async () => {
    const home = scratch();
    await withWindow(home, [await murmuringCall(join(home, 'call.pcap'))], async (window) => {
      const { page } = window;
      const cells = page.getByRole('grid', { name: 'Turns' }).locator('td:nth-child(3)');
      const figuresMs = async () => (await cells.allTextContents()).map((text) => Math.round(text.slice(1) / 5) * 5);
      await dress(window, 'light', 1280, 800);
      await page.getByRole('tab', { name: 'Inspector' }).click();
      await page.locator('.scope canvas:focus').waitFor();
      expect(await figuresMs()).toEqual([500, 700]);

      // Going up the level lane, the pointer meets the sensitive threshold, and the headline one 5 dB later.
      const scope = await page.locator('.scope').boundingBox();
      let y = scope.y + scope.height * 0.8;
      for (; (await page.locator('.grip-up').count()) === 0; y -= 3) {
        expect(y).toBeGreaterThan(scope.y);
        await page.mouse.move(scope.x + 200, y);
      }
      await page.mouse.move(scope.x + 200, y - 10);
      await page.mouse.down();
      await page.mouse.move(scope.x + 200, y - 45, { steps: 3 });
      await page.mouse.up();
      await expect.poll(figuresMs, { timeout: 30_000 }).toEqual([700, 900]);
      await page.getByText('non-standard', { exact: true }).waitFor();

      await page.getByRole('button', { name: 'Reset' }).click();
      expect(await figuresMs()).toEqual([500, 700]);
      expect(await page.getByText('non-standard').count()).toBe(0);
    });
  });
});
