import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { repository, writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { expect, test } from '../support/window';

const commit = (title: string) =>
  `git add -A && git commit -m "$(cat <<'EOF'\n${title}\n\nIt's covered by \`npm test\`.\nEOF\n)"`;

// Claude Code allows plain reading itself, so each of these has a part that it asks about.
const CLAUDE = [
  'npm test 2>&1 | tail -20',
  'npm run lint',
  'npm run build 2>&1 | head -50',
  'npm run typecheck && npm test',
  'CI=1 npm test -- --verbose',
  'npm run build >/dev/null 2>&1 && ls dist/*.js',
  'npm test 2>&1 | grep -E "(passed|failed)" || echo "no result"',
  'npm run lint 2>&1 | sed /DEBUG/d | sort | uniq -c',
  commit('Add the cart'),
  'npm test; echo "exit: $?"',
  'cd src && npm test 2>&1 | tail -5',
  'cd .. && npm run lint && git status --short',
  'npm run build && wc -l dist/*.js src/*.js',
  `npm run build && ${commit('Build again')}`,
  'NODE_ENV=test npm test 2>/dev/null | wc -l',
];
const CODEX = [
  'pwd && ls -la',
  "sed -n '1,200p' src/cart.js",
  'grep -rn "/api/cart" src | head -20',
  "find . -name '*.js' -not -path './.git/*' | sort",
  'cat package.json',
  'git log --oneline -5',
  'git diff --stat HEAD~1 2>/dev/null || echo "one commit"',
  "nl -ba src/cart.js | sed -n '1,40p'",
  'wc -l src/*.js',
  'cd src && grep -c export *.js',
  'npm test 2>&1 | tail -10',
  'npm run lint && npm run typecheck',
  `npm run build && ${commit('Build for Codex')}`,
  'git status --short; git log -1 --format=%s',
  "git show HEAD:package.json | awk '/test/ { print $1 }'",
];

test('Claude Code and Codex get through 30 requests with five clicks', async ({ app, sandbox }) => {
  test.setTimeout(240_000);
  const repo = repository(sandbox);
  const note = (name: string) => `echo ${name} >> runs.log; echo 3 passed`;
  const scripts = {
    test: note('test'),
    lint: note('lint'),
    typecheck: note('types'),
    build: `mkdir -p dist; cp src/* dist; ${note('build')}`,
  };
  writeFiles(repo.path, {
    'package.json': JSON.stringify({ scripts }),
    'src/cart.js': 'export const url = "/api/cart";\n',
  });
  symlinkSync(which.sync('npm'), join(sandbox.home, 'tools/npm'));

  // Two agents would fight over git's index, so Codex leaves that alone until Claude Code has finished.
  let finishClaude!: () => void;
  const claudeFinished = new Promise<void>((done) => (finishClaude = done));
  sandbox.model.script('job one', ...CLAUDE.map((command) => [bash(command)]), () => (finishClaude(), ['Done.']));
  sandbox.model.script(
    'job two',
    ...CODEX.map((command) => async () => (command.includes('git diff') && (await claudeFinished), [bash(command)])),
  );
  const clicks: string[] = [];
  await app.page.exposeFunction('noteClick', (text: string) => clicks.push(text));
  await app.page.evaluate(
    `addEventListener('click', ({ target, isTrusted }) => isTrusted && noteClick(target.textContent), true)`,
  );
  for (const [agent, prompt] of Object.entries({ claude: 'job one', codex: 'job two' }))
    await sandbox.cli('session', 'new', '--agent', agent, '--mode=ask', '--cwd', repo.path, '--prompt', prompt);

  const waiting = app.cards.filter({ has: app.page.getByRole('button', { name: 'Allow' }) });
  await expect(waiting).toHaveCount(2);
  await app.inbox.getByRole('button', { name: 'Starter set…' }).click();
  await app.dialog.getByRole('button', { name: /^Save \d+ rules/ }).click();
  await app.dialog.getByRole('button', { name: 'Allow 2' }).click();
  await waiting.filter({ hasText: 'Add the cart' }).getByRole('button', { name: 'Always' }).click();
  await app.dialog.getByRole('button', { name: 'For this workspace' }).click();

  const outcomes = async () =>
    (await sandbox.cli('approval', 'history'))
      .map(({ state, decidedBy }: Record<string, string>) => `${state} by ${decidedBy}`)
      .sort();
  await expect
    .poll(outcomes, { timeout: 120_000 })
    .toEqual([...Array(3).fill('delivered by operator'), ...Array(27).fill('delivered by rule')]);
  expect(clicks).toHaveLength(5);
  expect(repo.git('log', '-3', '--format=%s').split('\n')).toEqual(['Build for Codex', 'Build again', 'Add the cart']);
  expect(readIfThere(repo.path, 'runs.log')?.match(/^test$/gm)).toHaveLength(8);
});
