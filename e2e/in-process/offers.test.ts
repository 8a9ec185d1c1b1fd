import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Offers } from '../../shared/features/approvals/offer';
import { describeMatch } from '../../shared/features/approvals/rule';
import { failsWith } from '../support/steps';
import { testCockpit } from './support/cockpit';

async function withFiles(files: Record<string, string | object>) {
  const cockpit = await testCockpit();
  const { sandbox, project: cwd, call } = cockpit;
  function write(name: string, content: string | object) {
    const path = join(sandbox.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  }
  for (const [name, content] of Object.entries(files)) write(name, content);
  const show = (set: string): Promise<Offers> => sandbox.cli('rule', set, '--cwd', cwd);
  const accept = ({ set, fingerprint }: Offers, ...flags: string[]) =>
    sandbox.cli('rule', 'accept', set, '--cwd', cwd, '--fingerprint', fingerprint, ...flags);
  async function allowedOf(...lines: string[]) {
    const judged = await Promise.all(
      lines.map((commandLine) => call('rule.test', { cwd, agent: 'codex', commandLine })),
    );
    return lines.filter((_line, index) => judged[index].decision === 'allow');
  }
  return { ...cockpit, write, show, accept, allowedOf };
}

const listed = ({ offers }: Offers, source = '') =>
  offers
    .filter((offer) => offer.source.includes(source))
    .map(({ match, ticked, exceptions }) =>
      [(ticked ? '' : '[ ] ') + describeMatch(match), ...exceptions.map(describeMatch)].join(' but '),
    );
const entries = ({ leftOut }: Offers) => leftOut.map(({ entry }) => entry);
const claude = (allow: string[], deny: string[] = [], ask: string[] = []) => ({ permissions: { allow, deny, ask } });

test('the starter set has the project’s checks and nothing that ships, and saves only what is ticked', async () => {
  const { show, accept, allowedOf, call, write, sandbox, project } = await withFiles({
    'project/pnpm-lock.yaml': '',
    'project/package.json': {
      scripts: {
        ...{ test: 'vitest', 'test:watch': 'vitest -w', lint: 'eslint .', deploy: 'x', 'build:deploy': 'x' },
        ...{ build: 'run-s site:*', 'site:up': 'wrangler deploy', typecheck: 'tsc', posttypecheck: 'npm publish' },
      },
    },
    'project/Makefile': 'CC := cc\r\ncheck: lint\r\n\tcc --release\r\n\r\nbuild: ship\r\nship:\r\n\r\n\tscp a b:\r\n',
    'project/go.mod': 'module x',
    'project/uv.lock': '',
    'project/pyproject.toml': '[tool.mypy]\n# pytest is not used',
  });
  const shown = await show('starter');
  expect(listed(shown, 'From')).toEqual([
    ...['pnpm test …', 'pnpm run test …', 'pnpm lint …', 'pnpm run lint …', 'make check'],
    ...['go test …', 'go vet …', 'go build …', 'mypy …', 'uv run mypy …'],
  ]);
  expect(entries(shown)).toEqual(['build:deploy', 'build', 'typecheck', 'build']);
  expect((await sandbox.run(['rule', 'starter', '--cwd', project])).stdout).toMatch(/\[x\] +3 +pnpm lint …/);
  expect(await call('rule.list', {})).toEqual([]);

  expect(await accept(shown, '--with', '999')).toMatchObject(failsWith('INVALID_INPUT'));
  await accept(shown, '--without', '3');
  const passing = ['pnpm test 2>&1 | tail -20', 'git status && ls', 'make check'];
  expect(await allowedOf(...passing, 'pnpm lint', 'make check ship', 'sed -i s/a/b/ x', 'find . -delete')).toEqual(
    passing,
  );

  const rest = await show('starter');
  expect(listed(rest)).toEqual(['pnpm lint …']);
  write('project/Cargo.toml', '');
  expect(await accept(rest)).toMatchObject(failsWith('FINGERPRINT_MISMATCH'));
});

test('Claude Code’s entries become rules, and each that cannot says why', async () => {
  const carried = ['Bash(npm test:*)', 'Bash(git log *)', 'Bash(echo "a \\(b\\)")', 'Bash(python:*)'];
  const others = [
    'WebFetch(domain:Docs.rs)',
    'mcp__gh__get_issue',
    'mcp__db',
    'Edit(src/**)',
    'Edit(*.md)',
    'Read(~/notes/**)',
  ];
  const lost = ['Bash', 'Bash(git * main)', 'Bash(ls*)', 'Bash(a && b)', 'WebSearch', 'Edit(/src/**)', 'Read(~/*.pdf)'];
  const text = `\ufeff// mine\r\n${JSON.stringify(claude([...carried, ...others, ...lost])).replace('],', ',],')}`;
  const { show, accept, sandbox } = await withFiles({ '.claude/settings.json': text, 'notes/a': '' });
  const shown = await show('import');
  expect(listed(shown, 'Claude Code: ~/.claude/settings.json')).toEqual([
    ...['npm test …', 'git log …', "echo 'a (b)'", '[ ] python …', 'Fetches from docs.rs', 'The tool get_issue of gh'],
    ...['Every tool of db', 'Edits to src/**', 'Edits to **/*.md', `Reads in ${sandbox.home}/notes`],
  ]);
  expect(entries(shown)).toEqual(lost);
  expect((await accept(shown)).rules).toHaveLength(9);
  expect(readFileSync(join(sandbox.home, '.claude/settings.json'), 'utf8')).toBe(text);
});

test('what either agent denies or asks about stays out of every imported rule', async () => {
  const { show, accept, allowedOf, sandbox } = await withFiles({
    '.claude/settings.json': claude(
      [
        ...['Bash(git:*)', 'Bash(npm run:*)', 'Bash(curl:*)', 'Bash(cat:*)', 'Bash(timeout 5 git:*)', 'Bash(date)'],
        ...['Edit(src/**)', 'Edit(secrets/a)', 'WebFetch(domain:*.a.com)', 'mcp__db', 'mcp__gh', 'Read(~/notes/**)'],
      ],
      ['Bash(git\u00a0push:*)', 'Bash(curl *)', 'Read(.env)', 'Edit(//**/*.pem)', 'Read(~/project/secrets/**)'],
      ['Bash(npm run * --prod)', 'WebFetch(domain:x.a.com)', 'mcp__db__drop', 'mcp__gh__delete_*', 'Read(~/notes/own)'],
    ),
    'notes/own/a': '',
    '.codex/rules/default.rules': `# mine
      READING = ["view", 'list']
      prefix_rule(pattern=["gh", "pr", READING], decision="allow", match=["gh pr view 1"],)
      prefix_rule(["cargo", "test"])
      prefix_rule(pattern = ["git", "commit"], decision = "prompt", justification = """Say "why" # first""")
      prefix_rule(pattern=["gh", "pr", "list"], decision="forbidden")
      host_executable(name="git", paths=["/usr/bin/git"])`.replace(/^ +/gm, ''),
  });
  const shown = await show('import');
  expect(listed(shown).filter((line) => !line.includes('timeout'))).toEqual([
    'git … but git push … but git commit …',
    '[ ] npm run … but npm run --prod …',
    'date',
    'Edits to src/** but Edits to **/.env{,/**} but Edits to **/*.pem{,/**}',
    'Fetches from *.a.com but Fetches from x.a.com',
    'Every tool of db but The tool drop of db',
    `Reads in ${sandbox.home}/notes but Reads in ${sandbox.home}/notes/own`,
    'gh pr view …',
    'cargo test …',
  ]);
  expect(entries(shown)).toEqual(['Bash(curl:*)', 'Bash(cat:*)', 'Edit(secrets/a)', 'mcp__gh', 'gh pr list']);
  expect(shown.leftOut[1].why).toContain('Read(.env)');

  await accept(shown, '--with', '2');
  const passing = ['git status', 'npm run a', 'timeout 5 git status', 'gh pr view 1'];
  const held = ['git push', 'git commit -m x', 'npm run a --prod', 'timeout 5 git push', 'gh pr list', 'cat .env'];
  expect(await allowedOf(...passing, ...held)).toEqual(passing);
  expect((await sandbox.run(['rule', 'list'])).stdout).toMatch(/ask +git push …/);
});

test('a file that comes with the repository is named as such, and left unticked', async () => {
  const { show, project, sandbox } = await withFiles({
    'project/.claude/settings.json': claude(['Bash(touch:*)', 'Edit(/docs/**)']),
    'project/.claude/settings.local.json': claude(['Bash(date)']),
    'project/.codex/rules/team.rules': 'prefix_rule(pattern=["uptime"])',
  });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: project, env: sandbox.env });
  expect(listed(await show('import'), 'local')).toEqual(['[ ] date']);
  git('init', '--quiet');
  const shown = await show('import');
  expect(listed(shown)).toEqual(['date', '[ ] touch …', '[ ] Edits to docs/**', '[ ] uptime …']);
  expect(shown.notes['Claude Code: .claude/settings.json']).toContain('comes with the repository');
  git('add', '--force', '.claude');
  expect(listed(await show('import'), 'local')).toEqual(['[ ] date']);
});

test('a file that cannot be read may hold a denial, so nothing of that agent is imported', async () => {
  const { show, write } = await withFiles({
    '.claude/settings.json': claude(['Bash(date)']),
    'project/.claude/settings.local.json': Buffer.from('\ufeff{}', 'utf16le'),
    '.codex/rules/a.rules': 'prefix_rule(pattern=["uptime"])',
    '.codex/rules/b.rules': '\n[prefix_rule(pattern=[x], decision="forbidden") for x in ["uptime"]]',
  });
  const shown = await show('import');
  expect(shown.offers).toEqual([]);
  expect(shown.leftOut.map(({ why }) => why).join()).toMatch(/Line 2 is not a plain call.*UTF-16/);
  write('project/.claude/settings.local.json', '');
  expect(listed(await show('import'))).toEqual(['date']);
});
