import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { ROOT } from './sandbox';

/** Notes a text that the reader clicks, presses or types, and gives it back. */
export type Shown = (text: string) => string;

/**
 * Follows the numbered steps of a guide's page, in order. A step's test must use exactly the texts that the step has in
 * bold, so it fails when either the page or the window changes without the other.
 */
export function tutorial(page: string) {
  const remaining = readFileSync(join(ROOT, page), 'utf8')
    .split(/^## /m)
    .filter((section) => /^\d+\. /.test(section));
  return {
    remaining,
    step(title: string, follow: (shown: Shown) => Promise<void>) {
      const section = remaining.shift() ?? '';
      expect(section.split('\n')[0], `The next step of ${page}`).toBe(title);
      const bold = Array.from(section.matchAll(/\*\*([^*]+)\*\*/g), ([, text]) => text!.replace(/\s+/g, ' '));
      const used = new Set<string>();
      return test.step(title, async () => {
        await follow((text) => {
          used.add(text);
          return text;
        });
        expect([...used].sort(), `What is bold in "${title}" of ${page}`).toEqual([...new Set(bold)].sort());
      });
    },
  };
}
