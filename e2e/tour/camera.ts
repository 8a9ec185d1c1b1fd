import { join } from 'node:path';
import { checkAccessibility } from '../support/axe';
import type { Sandbox } from '../support/sandbox';
import { expect, type CockpitWindow } from '../support/window';

export const SESSION_CODE = `export function isExpired(session: Session): boolean {
  const now = Date.now();
  return session.expiresAt < now / 1000;
}
`;

/** `shoot` saves the view, light and dark, in the folder that TEST_SCREENSHOTS names, and has axe check it. */
export function camera({ page }: Pick<CockpitWindow, 'page'>, sandbox: Sandbox) {
  const snap = (name: string) => page.screenshot({ path: join(process.env.TEST_SCREENSHOTS!, `${name}.png`) });
  async function shoot(name: string) {
    for (const theme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme: theme });
      await expect(page.locator('html')).toHaveAttribute('data-theme', theme);
      await snap(`${name}-${theme}`);
      await checkAccessibility(page, `${name}, ${theme}`, { coloursOnly: theme === 'dark' });
    }
  }
  async function shootAndDismiss(name: string) {
    await shoot(name);
    await page.keyboard.press('Escape');
  }
  const start = (agent: string, cwd: string, title: string, prompt: string) =>
    sandbox.cli(
      'session',
      'new',
      `--agent=${agent}`,
      `--cwd=${cwd}`,
      '--mode=ask',
      `--title=${title}`,
      `--prompt=${prompt}`,
    );
  async function resize(width: number, height: number) {
    await page.setViewportSize({ width, height });
    await expect.poll(() => page.evaluate(() => innerWidth)).toBe(width);
  }

  return { page, resize, snap, shoot, shootAndDismiss, start };
}
