import { expect, type Page } from '@playwright/test';
import axe from 'axe-core';

/** Fails the test, once it has ended, for each serious or critical finding on what the page shows. */
export async function checkAccessibility(page: Page, view: string, { coloursOnly = false } = {}) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  const options: axe.RunOptions = { resultTypes: ['violations'], ...(coloursOnly && { runOnly: ['color-contrast'] }) };
  const findings = await page.evaluate(async (options) => {
    // What covers the window makes the rest inert. xterm.js sees to the contrast of a live terminal's text.
    const cover = document.querySelector('[role="dialog"], [role="menu"]');
    const context = { include: [cover ?? document.documentElement], exclude: ['.xterm-rows'] };
    const { violations } = await (globalThis as unknown as { axe: typeof axe }).axe.run(context, options);
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.any[0]?.message ?? ''}`),
      );
  }, options);
  expect.soft(findings, view).toEqual([]);
}
