import { chromium, expect } from '@playwright/test';

/** A Chromium with a phone's screen and touch. */
export async function openPhone() {
  const browser = await chromium.launch({ executablePath: process.env.TEST_CHROMIUM });
  const screen = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2 };
  const page = await browser.newPage({ ...screen, isMobile: true, hasTouch: true });
  const pageErrors: string[] = [];
  page.on('pageerror', (error) => pageErrors.push(error.message));
  const tab = (name: string) => page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name });

  return {
    page,
    pageErrors,
    tab,
    cards: page.locator('.card[data-waiting="true"]:not(.outcome)'),
    terminal: page.getByRole('log', { name: 'Terminal' }),
    close: () => browser.close(),

    async pair(link: string) {
      await page.goto(link);
      await page.getByRole('button', { name: 'Pair this device' }).tap();
      await expect(page.getByRole('complementary', { name: 'Inbox' })).toBeVisible();
    },
    async showSession(title: string) {
      await tab('Sessions').tap();
      await page.locator('.session-title').getByText(title, { exact: true }).tap();
    },
    /** The buttons on show that are too low for a finger, or stick out of the screen. */
    smallTargets: () =>
      page.locator('button:visible').evaluateAll((buttons) =>
        buttons.flatMap((button) => {
          const { height, right } = button.getBoundingClientRect();
          return height < 44 || right > 390 ? button.outerHTML : [];
        }),
      ),
  };
}

export type PhonePage = Awaited<ReturnType<typeof openPhone>>;
