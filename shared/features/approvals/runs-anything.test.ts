import { expect, test } from 'vitest';
import { runsAnything } from './runs-anything';

/** A line that ends in `…` is a prefix. */
const warningFor = (line: string) =>
  runsAnything({ kind: line.endsWith('…') ? 'prefix' : 'exact', argv: line.replace(' …', '').split(' ') });

test('a rule that leaves the code to the agent says so', () => {
  const lines = `node …, python3.12 …, /usr/bin/python -u …, python, python -m …, bash -c …, node -e …, node -r x …, npx …,
    npx -y …, npx -p pkg …, npx tsx …, uv run …, uv run --with x …, uv run python …, env …, env A=1 …, xargs …, xargs -n 1 …,
    xargs sh, timeout 5 …, sudo env bash …, docker run …, docker run --rm alpine …, ssh box …, npm …, npm run …, make …,
    pnpm dlx …, npm install …, NODE.EXE …`;
  for (const line of lines.split(/,\s*/)) expect(warningFor(line), line).toMatch(/^This lets the agent run anything: /);
});

test('a rule for a script names the file that the agent could rewrite', () => {
  for (const [line, file] of [
    ['node script.js', 'script.js'],
    ['python -u tools/x.py', 'tools/x.py'],
    ['uv run x.py', 'x.py'],
    ['timeout 5 bash run.sh …', 'run.sh'],
    ['./build.sh', './build.sh'],
    ['bun x.ts', 'x.ts'],
    ['npx tsx a.ts', 'a.ts'],
  ])
    expect(warningFor(line), line).toBe(`This lets the agent run anything if it can rewrite ${file}.`);
});

test('an ordinary rule has no warning', () => {
  const lines = `ls …, git status …, npm test …, npm run build …, npm install, node --version, python -m pytest …, npx tsc …,
    uv run pytest …, uv run pytest a.py, env, timeout 5 npm test, make test, cat a.py, grep node x, python -c print(1)`;
  for (const line of lines.split(/,\s*/)) expect(warningFor(line), line).toBeNull();
  expect(runsAnything({ kind: 'edit', pattern: 'node' })).toBeNull();
});
