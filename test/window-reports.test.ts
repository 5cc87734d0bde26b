// Exporting, verifying, comparing and checking in the real window.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateKey, secretKeyText } from '../engine/report/signing/minisign.ts';
import { scratch, turnscope } from './support/cli.ts';
import { describeWindow, withWindow } from './support/describe-window.ts';
import { saved } from './support/known-call.ts';
import { foreignReport } from './support/reports.ts';
import { storedHome } from './support/stored.ts';
import { answerDialogs, clickMenu, dropFiles } from './support/window.ts';

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();

describeWindow('reports in the window', () => {
  test("exports and checks a run, compares it with a vendor's report, and verifies a stranger's bundle", {
    timeout: 240_000,
  }, async () => {
    const [home, folder] = [storedHome(), scratch()];
    const run = join(home, 'runs', 'rtp');
    const stranger = { TURNSCOPE_SIGNING_KEY: secretKeyText(generateKey()) };
    const sent = join(folder, 'sent.zip');
    await turnscope(['export', run, '--out', sent], stranger);
    const measurements = Array.from({ length: 39 }, (_, at) => ({
      ingress_ms: 510 + 10 * at,
      playout_ms: 550 + 10 * at,
    }));
    const strangersKey = saved((await turnscope(['key'], stranger)).stdout, 'stranger.pub');

    await withWindow(home, [run], async (window) => {
      const { page } = window;
      for (const format of ['pdf', 'zip']) {
        await click(page, 'Export');
        await page.getByLabel('Format').selectOption(format);
        await page.getByLabel('Operator').fill('Voice lab');
        await answerDialogs(window, join(folder, `ours.${format}`));
        await click(page, 'Save as…');
        await page.getByText(`Exported ours.${format}.`).waitFor();
        const { json } = await turnscope(['verify', join(folder, `ours.${format}`), '--json'], {
          TURNSCOPE_HOME: home,
        });
        expect(json).toMatchObject([{ status: 'trusted', signed: { operator: 'Voice lab' } }]);
      }
      expect(readFileSync(join(folder, 'ours.pdf'), 'latin1')).toMatch(/^%PDF/);

      await click(page, 'More');
      await click(page, 'Check against a policy…');
      await page
        .getByRole('textbox', { name: 'Policy (TOML)' })
        .fill(saved('[latency.clean]\np50 = 100', 'policy.toml'));
      await click(page, 'Check');
      await page.getByText('Failed: 1 of 3 limits did not hold.').waitFor();
      await page.keyboard.press('Escape');

      await answerDialogs(window, saved(JSON.stringify({ ...foreignReport(), measurements }), 'vendor.json'));
      await click(page, 'More');
      await click(page, 'Compare with a file…');
      await page.getByText('A and B describe the same event').waitFor();
      await page.getByText('40 attempted').waitFor();
      await page.getByText('A, 39 of 40 turns').first().waitFor();

      await dropFiles(page, [sent]);
      await page.getByText('Not verified: signed by an unknown key.').waitFor();
      await answerDialogs(window, strangersKey);
      await click(page, "Give the signer's key…");
      await click(page, 'Always trust this key');
      await page.getByText('This key is now trusted.').waitFor();
      await page.getByText('Verified: unaltered').waitFor();
      await page.getByText('All follow from the captures').waitFor();
      await click(page, 'Open its calls');
      await page.getByRole('grid').locator('tr[aria-rowindex="2"]').click();
      await page.locator('.scope canvas').waitFor();
      expect(readdirSync(join(home, 'opened'))).toHaveLength(1);
      await clickMenu(window, 'File', 'Close');
      await expect.poll(() => readdirSync(join(home, 'opened')), { timeout: 30_000 }).toEqual([]);
    });
  });
});
