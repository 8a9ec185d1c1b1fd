import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../../e2e/support/cockpit';
import { judgeIn, run } from '../../../../e2e/support/rules';
import type { RequestDetail } from '../../../../shared/features/approvals/model';
import { isWithin } from '../../../foundation/files/files';

const edit = (...paths: string[]): RequestDetail => ({
  kind: 'edit',
  files: paths.map((path) => ({ path, change: 'edit', diff: [] })),
});

async function project() {
  const sandbox = await testSandbox();
  const root = sandbox.folder();
  for (const name of ['src/deep', 'docs', 'settings', '../outside/deep'])
    mkdirSync(join(root, name), { recursive: true });
  const links = {
    'src/out': '../../outside/deep',
    'src/dangling': '../../outside/new',
    'src/docs': '../docs',
    in: 'src/deep',
    '.claude': 'settings',
    loop: 'loop',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  return { root, ...judgeIn(root) };
}

test('a rule holds only for its words, agent, root, session and time, and an exception outranks it', async () => {
  const { root, rule, allows } = await project();
  const exact = { kind: 'exact' as const, argv: ['npm', 'test'] };
  expect(await allows([rule(exact)], run('npm  "test"', { timeout: 5 }), { cwd: join(root, 'src') })).toBe(true);
  expect(await allows([rule(exact)], run('npm test -u'))).toBe(false);
  expect(await allows([rule({ ...exact, kind: 'prefix' })], run('npm test -u'))).toBe(true);
  expect(await allows([rule({ ...exact, kind: 'prefix' })], run('npm testing'))).toBe(false);
  expect(await allows([rule(exact)], run('npm test', { dangerouslyDisableSandbox: true }))).toBe(false);
  for (const cwd of [`${root}-2`, join(root, 'src/out'), join(root, '.git')])
    expect(await allows([rule(exact)], run('npm test'), { cwd }), cwd).toBe(false);
  for (const fields of [{ agents: ['codex'] }, { sessionId: 'other' }, { expiresAt: 1_000 }])
    expect(await allows([rule(exact, fields)], run('npm test'))).toBe(false);
  const exception = rule({ kind: 'prefix', argv: ['npm'] }, { decision: 'ask' });
  expect(await allows([rule(exact), exception], run('npm test'))).toBe(false);
});

test('an argument that leaves the root, or touches settings, goes to the operator', async () => {
  const { root, rule, allows } = await project();
  const rules = [rule({ kind: 'prefix', argv: ['cp'] })];
  for (const argument of ['src/a', 'src/../docs', 'in/new', `${root}/a`, '--to=src', 'HEAD~1', 'https://example.com/a'])
    expect(await allows(rules, run(`cp ${argument}`)), argument).toBe(true);
  const outside = [
    '..',
    '/etc/passwd',
    '~/a',
    "'~/a'",
    'src/out',
    'src/out/../a',
    'src/dangling',
    'in/../../a',
    'loop/../../a',
  ];
  const disguised = ['--to=../a', '-t/etc', '-vtsrc/out', 'a:/etc', '@/etc/passwd', 'file:///etc/passwd'];
  for (const argument of [...outside, ...disguised, '.git/config', 'src/.GIT/x', 'settings/a.json', 'AGENTS.md'])
    expect(await allows(rules, run(`cp ${argument}`)), argument).toBe(false);
});

test('a path that is allowed really lies in the root, by the kernel’s own account', async () => {
  const { root, rule, allows } = await project();
  const path = fc.array(fc.constantFrom('..', '.', 'src', 'deep', 'out', 'docs', 'in', 'project', 'outside'), {
    minLength: 1,
    maxLength: 5,
  });
  let checked = 0;
  for (const text of fc.sample(path, 1_000).map((names) => names.join('/'))) {
    const real = await Promise.resolve()
      .then(() => realpathSync.native(`${root}/${text}`))
      .catch(() => null);
    if (real === null || isWithin(root, real)) continue;
    checked += 1;
    expect(await allows([rule({ kind: 'prefix', argv: ['ls'] })], run(`ls ${text}`)), text).toBe(false);
  }
  expect(checked).toBeGreaterThan(20);
});

test('an edit rule covers every file or none, by where each really is', async () => {
  const { root, rule, allows } = await project();
  const at = (...names: string[]) => edit(...names.map((name) => `${root}/${name}`));
  const source = [rule({ kind: 'edit', pattern: 'src/**' })];
  expect(await allows(source, at('src/a.ts', 'in/.hidden'))).toBe(true);
  for (const name of ['docs/a', 'src/docs/a', 'src/out/a', 'src/dangling', 'src/.git/config', 'src/CLAUDE.md'])
    expect(await allows(source, at('src/a.ts', name)), name).toBe(false);
  const files = [{ path: `${root}/src/a`, change: 'edit' as const, diff: [], movedTo: '/etc/a' }];
  expect(await allows(source, { kind: 'edit', files })).toBe(false);
  for (const name of [
    '.git/hooks/pre-commit',
    '.claude/settings.json',
    'settings/settings.json',
    '.mcp.json',
    'opencode.json',
    '.github/hooks/start.json',
  ])
    expect(await allows([rule({ kind: 'edit', pattern: '**' })], at(name)), name).toBe(false);
  expect(await allows([rule({ kind: 'edit', pattern: '**' })], at('src/hooks/a.ts', '.github/a.md'))).toBe(true);
});

test('a drafted edit rule allows its own files and no others, whatever their names', async () => {
  const { root, judged, allows } = await project();
  const name = fc
    .array(fc.constantFrom(...'ab*?[]{},!#()+@ \\'), { minLength: 1, maxLength: 4 })
    .map((parts) => `${root}/x${parts.join('')}`);
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(name, { minLength: 2, maxLength: 3 }), async ([other, ...own]) => {
      const rules = (await judged([], edit(...own))).drafts;
      expect([await allows(rules, edit(...own)), await allows(rules, edit(other))]).toEqual([true, false]);
    }),
  );
});
