import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../e2e/support/cockpit';
import { readingLinksOnce, realLocation, walk } from './reach';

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

test('a walk follows a link at any place in a path, and sees one that was just made', async () => {
  const root = (await testSandbox()).folder();
  mkdirSync(join(root, 'a/b/c'), { recursive: true });
  expect(await walk(root, 'a/b/new')).toBe(join(root, 'a/b/new'));
  symlinkSync('../../missing', join(root, 'a/b/new'));
  symlinkSync('b/c', join(root, 'a/deep'));

  const ends = {
    'a/b/new': 'missing',
    'a/b/new/x': 'missing/x',
    'a//b/./c/': 'a/b/c',
    'a/deep/..': 'a/b',
    'a/b/../deep/x': 'a/b/c/x',
  };
  for (const [path, end] of Object.entries(ends)) {
    expect(await walk(root, path)).toBe(join(root, end));
    expect(await realLocation(`${root}/${path}`)).toBe(join(root, end));
  }
});

test.runIf(process.platform === 'linux')('a walk does not enter this process’s own folder in /proc', async () => {
  expect(await realLocation('/proc/self/cwd/package.json')).toBe('/proc/self');
});
