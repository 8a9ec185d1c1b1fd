import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { readingLinksOnce, realLocation } from './reach';

test('a pass reads each link once, and what is judged beside or after it reads the disk again', async () => {
  const root = (await testSandbox()).folder();
  const [link, target] = [join(root, 'link'), join(root, 'target')];
  let resume = () => {};
  const resumed = new Promise<void>((resolve) => (resume = resolve));
  let before: Promise<string> | undefined;
  const pass = readingLinksOnce(async () => {
    await (before = realLocation(link));
    await resumed;
    return realLocation(link);
  });
  expect(await before).toBe(link);
  symlinkSync('target', link);
  expect(await realLocation(link)).toBe(target);
  resume();
  expect(await pass).toBe(link);
  expect(await readingLinksOnce(() => realLocation(link))).toBe(target);
});
