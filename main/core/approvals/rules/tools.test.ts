import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../../e2e/support/cockpit';
import { writeFiles } from '../../../../e2e/support/repository';
import { judgeIn, prefixes, run } from '../../../../e2e/support/rules';
import type { Rule, RuleMatch } from '../../../../shared/features/approvals/rule';
import { describeRequest } from '../../../agents/hooks/request-detail';
import { checkMatch } from './match-input';

async function project() {
  const sandbox = await testSandbox();
  const root = sandbox.folder();
  const docs = join(root, '../docs');
  writeFiles(docs, { 'a.md': '', 'deep/b.md': '', 'own/token': '', '.git/config': '', '../secret': '' });
  symlinkSync('../secret', join(docs, 'link'));
  const judge = judgeIn(root, { settingsFolders: [join(docs, 'own')] });
  const call = async (rules: (Rule | RuleMatch)[], tool: string, input: Record<string, unknown>) =>
    judge.judged(rules, await describeRequest({ tool, input }, root));
  return { root, docs, call, ...judge };
}

test('a fetch is allowed by its host alone', async () => {
  const { call, rule } = await project();
  const rules = ['example.com', '*.example.org', 'localhost:3000'].map((domain) => ({
    kind: 'fetch' as const,
    domain,
  }));
  const exception = rule({ kind: 'fetch', domain: 'admin.example.org' }, { decision: 'ask' });
  const decision = async (url: string) =>
    (await call([...rules, exception], 'WebFetch', { url, prompt: 'p' })).decision;
  for (const url of ['https://EXAMPLE.com./a?b@c', 'http://a.b.example.org', 'http://localhost:3000/x'])
    expect(await decision(url), url).toBe('allow');
  for (const url of [
    ...['https://example.com.evil.test', 'https://example.com@evil.test', 'https://example.com\\@evil.test'],
    ...['https://www.example.com', 'https://badexample.org', 'https://example.com:8443', 'http://localhost'],
    ...['file://example.com/etc', 'https://admin.example.org.', 'example.com'],
  ])
    expect(await decision(url), url).toBe('ask');
  expect((await call([], 'WebFetch', { url: 'https://bücher.example/a' })).drafts).toEqual([
    { kind: 'fetch', domain: 'xn--bcher-kva.example' },
  ]);
  expect((await call(rules, 'mcp__web__WebFetch', { url: 'https://example.com' })).decision).toBe('ask');
});

test('an MCP tool is allowed by its server and name, and not on paths that no rule reaches', async () => {
  const { call } = await project();
  const rules: RuleMatch[] = [
    { kind: 'mcp', server: 'github', tool: 'get_issue' },
    { kind: 'mcp', server: 'files', tool: '*' },
  ];
  const decision = async (tool: string, input = {}) => (await call(rules, tool, input)).decision;
  expect([await decision('mcp__github__get_issue'), await decision('mcp__files__write', { path: 'a' })]).toEqual([
    'allow',
    'allow',
  ]);
  for (const tool of ['mcp__github__get_issues', 'mcp__other__get_issue', 'mcp__files__admin__wipe', 'get_issue'])
    expect(await decision(tool), tool).toBe('ask');
  for (const path of ['../secret', '.claude/settings.json'])
    expect(await decision('mcp__files__write', { path })).toBe('ask');
  for (const input of [
    { source: 'a', destination: '.claude/settings.json' },
    { edits: [{ filePath: '../secret' }] },
    { files: ['a', '../secret'] },
    { url: 'file:///%65tc/passwd' },
  ])
    expect(await decision('mcp__files__write', input), JSON.stringify(input)).toBe('ask');
  expect(await decision('mcp__files__write', { files: [{ path: 'a', source: '// b\nc' }] })).toBe('allow');
});

test('a rule for reads covers tools and commands that only read, in that folder', async () => {
  const { docs, call, allowed, rule } = await project();
  const rules = [{ kind: 'read' as const, folder: docs }, ...prefixes('cat', 'grep', 'sed', 'rm', 'npm')];
  const reads = async (name: string) => (await call(rules, 'Read', { file_path: `${docs}/${name}` })).decision;
  expect(await reads('deep/b.md')).toBe('allow');
  for (const name of ['link', '../secret', 'own/token', '.git/config']) expect(await reads(name), name).toBe('ask');
  const globs = async (path: string, pattern: string) => (await call(rules, 'Glob', { path, pattern })).decision;
  expect(await globs(`${docs}/deep`, '**/*.md')).toBe('allow');
  for (const pattern of ['../../*', '/etc/*', '{a,/etc}/*']) expect(await globs(`${docs}/deep`, pattern)).toBe('ask');

  const passing = ['cat ../docs/a.md | grep x', 'grep -r x ../docs/deep', 'npm test < ../docs/a.md'];
  const asking = [
    'rm ../docs/a.md',
    'npm test ../docs',
    'cat a > ../docs/a.md',
    'grep -r x ../docs',
    'cd ../docs && cat a.md',
  ];
  expect(await allowed(rules, [...passing, ...asking])).toEqual(passing);
  expect(await allowed([...rules, ...prefixes('sed -i')], ['sed -i p ../docs/a.md'])).toEqual([]);
  const exception = rule({ kind: 'read', folder: `${docs}/deep` }, { decision: 'ask' });
  expect(await allowed([...rules, exception], passing)).toEqual([passing[0], passing[2]]);
  expect((await call([], 'Read', { file_path: `${docs}/deep/b.md` })).drafts).toEqual([
    { kind: 'read', folder: `${docs}/deep` },
  ]);
  expect((await call([], 'Read', { file_path: `${docs}/own/token` })).drafts).toEqual([]);
});

test('a command in the background is judged as any other', async () => {
  const { allows } = await project();
  expect(await allows(prefixes('npm run dev'), run('npm run dev', { run_in_background: true }))).toBe(true);
  expect(await allows(prefixes('npm test'), run('npm run dev', { run_in_background: true }))).toBe(false);
});

test('a typed domain is put in its usual form, or refused where the rule would be wider than it reads', async () => {
  const checked = (domain: string) => checkMatch({ kind: 'fetch', domain }, []);
  expect(await checked(' https://Docs.Example.com/ ')).toEqual({ kind: 'fetch', domain: 'docs.example.com' });
  for (const domain of ['example.com/docs', '*', '*.com', 'a b', 'user@example.com'])
    await expect(checked(domain), domain).rejects.toThrow('Give a domain');
});
