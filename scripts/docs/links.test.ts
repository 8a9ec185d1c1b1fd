import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const FILES = readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name));
const PAGES = ['README.md', 'CHANGELOG.md', ...FILES.filter((path) => path.endsWith('.md'))];

const proseOf = (page: string): string => readFileSync(page, 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page: string): string[] {
  const slugs = Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, title = '']) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const repeats = slugs.slice(0, index).filter((earlier) => earlier === slug).length;
    return repeats ? `${slug}-${repeats}` : slug;
  });
}

const LINKS = PAGES.flatMap((page) =>
  Array.from(proseOf(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/g), ([text, path, anchor]) => ({
    where: `${page} ${text}`,
    target: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

test('every relative link leads to a file, and every anchor to a heading', () => {
  const broken = LINKS.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ where }) => where)).toEqual([]);
});

test('every page and picture is linked from somewhere', () => {
  const linked = new Set(LINKS.map(({ target }) => target));
  expect(FILES.filter((path) => /\.(md|png)$/.test(path) && !linked.has(path))).toEqual([]);
});
