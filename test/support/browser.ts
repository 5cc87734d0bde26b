// Opens HTML reports in a real Chromium that has no network.
import { pathToFileURL } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findChromium } from '../../main/jobs/reports/print-pdf.ts';

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: findChromium() });
}

export interface OpenReport {
  readonly page: Page;
  /** What the page threw or logged as an error, and anything else that it tried to load. */
  readonly errors: string[];
}

export async function blankPage(browser: Browser, options: BrowserContextOptions = {}): Promise<OpenReport> {
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 }, ...options });
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || errors.push(`Asked for ${request.url()}`));
  return { page, errors };
}

export async function showReport(page: Page, file: string): Promise<void> {
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector('[role="tabpanel"]');
}
