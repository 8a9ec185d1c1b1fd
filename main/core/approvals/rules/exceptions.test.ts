import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../../e2e/support/cockpit';
import { writeFiles } from '../../../../e2e/support/repository';
import { judgeIn, lines, prefixes } from '../../../../e2e/support/rules';
import type { RuleMatch } from '../../../../shared/features/approvals/rule';

const PROGRAMS = 'git git.exe GIT.cmd /usr/bin/git timeout npx sh echo ls cat grep rg diff cp rm sed tee';

/** Checks that the rules allow all the commands, and with the exception only those that pass. */
async function check(exceptionIn: (root: string) => RuleMatch, caught: string, passing: string) {
  const root = (await testSandbox()).folder();
  writeFiles(root, { 'src/a': '', 'keys/a': '', '../notes/own/a': '' });
  const { rule, allowed } = judgeIn(root);
  const rules: RuleMatch[] = [...prefixes(...PROGRAMS.split(' ')), { kind: 'read', folder: join(root, '../notes') }];
  const commands = [...lines(caught), ...lines(passing)];
  expect(await allowed(rules, commands)).toEqual(commands);
  expect(await allowed([...rules, rule(exceptionIn(root), { decision: 'ask' })], commands)).toEqual(lines(passing));
}

test.each(['prefix', 'exact'] as const)('an exception (%s) holds for a command that another one runs', (kind) =>
  check(
    () => ({ kind, argv: ['git', 'push'] }),
    `timeout 5 git push
    /usr/bin/git push
    git.exe push
    GIT.cmd push
    npx git push
    ls && sh -c 'ls; git push'`,
    `timeout 5 git status
    echo git push
    git commit -m 'git push'`,
  ),
);

test('an exception for reads holds for a search of a folder above', async () => {
  await check(
    (root) => ({ kind: 'read', folder: join(root, 'keys') }),
    `grep -r x .
    ls | grep -rn x
    grep -d recurse x
    rg x
    git grep x HEAD
    diff -r . src`,
    `grep -r x src
    rg -n x src
    ls . | grep x
    cd src && rg x`,
  );
  await check((root) => ({ kind: 'read', folder: join(root, '../notes/own') }), 'grep -r x ../notes', 'ls ../notes');
});

test('an exception for edits holds for the common programs that change a file', () =>
  check(
    () => ({ kind: 'edit', pattern: 'keys/*' }),
    `echo x | tee keys/a
    cp src/a keys
    timeout 5 rm keys/a`,
    `sed -n p keys/a
    git add keys/a
    rm src/a`,
  ));
