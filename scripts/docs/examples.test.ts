import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const SHARED_FLAGS = ['--json', '--host', '--key', '--help'];

/** From the command reference, which another test keeps true to the CLI. */
const COMMANDS = readFileSync('docs/reference/commands.md', 'utf8')
  .split('### `')
  .slice(1)
  .map((entry) => ({
    words: /^[a-z -]+/.exec(entry)![0].trim(),
    flags: Array.from(entry.matchAll(/^- `--(\[no-\])?([\w-]+)/gm), ([, negatable, name]) =>
      negatable ? [`--${name}`, `--no-${name}`] : [`--${name}`],
    ).flat(),
  }));

function isKnown(example: string): boolean {
  const line = example.replace(/"[^"]*"|'[^']*'/g, 'TEXT').replace(/ (#|--|\|\|?) .*/, '');
  const command = COMMANDS.find(({ words }) => `${line.replace(/^--json /, '')} `.startsWith(`${words} `));
  const flags = line.match(/(?<=[ []|^)--[\w-]+/g) ?? [];
  return command !== undefined && flags.every((flag) => [...SHARED_FLAGS, ...command.flags].includes(flag));
}

test('every example in the docs names a command and flags that exist', () => {
  const pages = readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name));
  const examples = ['README.md', ...pages.filter((page) => page.endsWith('.md'))].flatMap((page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/```sh\n([^]*?)```/g)).flatMap(
      ([, block]) => block!.replaceAll('\\\n', '').match(/(?<=^wheelhouse ).*/gm) ?? [],
    ),
  );
  expect(examples.length).toBeGreaterThan(0);
  expect(examples.filter((example) => !isKnown(example))).toEqual([]);
});
