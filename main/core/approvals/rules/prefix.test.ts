import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testSandbox } from '../../../../e2e/support/cockpit';
import { repository, writeFiles } from '../../../../e2e/support/repository';
import { judgeIn, lines, prefixes, run } from '../../../../e2e/support/rules';
import { readIfThere } from '../../../../e2e/support/sandbox';
import { hintsFor } from '../hints';

async function project() {
  const sandbox = await testSandbox();
  const repo = repository(sandbox);
  const judged = (command: string, prefix = command.split(' ')[0]!) =>
    judgeIn(repo.path).judged(prefixes(prefix), command);
  const allows = async (command: string, prefix?: string) => (await judged(command, prefix)).decision === 'allow';
  return { sandbox, repo, judged, allows };
}

test('a rule for a common program asks about whatever may discard work or run another program', async () => {
  const { allows } = await project();
  const commands = lines(String.raw`
    git restore --staged --worktree .
    git restore -SW .
    git restore --source --staged .
    git switch --discard-changes main
    git switch -f main
    git switch --disc main
    git checkout app.txt
    git checkout HEAD app.txt
    git checkout -B main HEAD~3
    git checkout '*.txt'
    git -C . reset --har
    git read-tree --reset -u HEAD
    git checkout-index -af
    git rm -rf .
    git clean -e -n -d
    git merge --abort
    git branch -f main HEAD~1
    git update-ref -d refs/heads/main
    git reflog expire --expire=now --all
    git worktree remove --force other
    git fetch origin +main:main
    git -c alias.x='!touch made' x
    git config core.fsmonitor ./script
    git rebase -x ./script main
    git bisect run ./script
    git submodule foreach ./script
    git grep -e -- -O./script
    git diff --output=app.txt
    git push --receive-pack=./script origin
    git my-alias
    find . -execdir ./script '{}' +
    find . -fprint app.txt
    fd -Hx ./script
    rg --pre ./script x
    sed -ni s/a/b/ app.txt
    sed '1e ./script' app.txt
    sed -n -e p -e 's/a/b/w app.txt' other
    sed 's/[/]/g;s/e' app.txt
    awk 'BEGIN { system("./script") }'
    awk '{ print > "app.txt" }' other
    sort -uo app.txt other
    uniq other app.txt
    tar xf old.tar
    tar cfI a.tar ./script app.txt
    tar -cf a.tar --remove-files app.txt
    rsync -a --delete empty/ src/
    unzip -o old.zip
    curl -so app.txt https://example.com
    docker compose down -v
    docker run image
    kubectl delete pod web
    gh repo delete
    gh api -X DELETE repos/a/b
    env ./script
    timeout 5 git switch -f main
    rm --recu src`);
  const passed = [];
  for (const command of commands) if (await allows(command)) passed.push(command);
  expect(passed).toEqual([]);
});

test('a rule covers everyday uses, what a runner runs, and any arguments of an unknown program', async () => {
  const { allows } = await project();
  const commands = lines(String.raw`
    git status --short
    git -C . --no-pager log --oneline -5 -- app.txt
    git diff --stat -U1 HEAD~1
    git add -A
    git commit -am '--force: explain it'
    git checkout main
    git checkout -b fix origin/main
    git restore --staged app.txt
    git stash
    git stash pop
    git clean -nd
    git push -u origin HEAD
    git config user.name
    find . -type f -name '*.ts' -mtime -1 -not -path './dist/*'
    sed -n '1,20p;$p' app.txt
    sed -E 's/[a-z]+ (x)/\1/g' app.txt
    awk -F, 'NR>1 { print $2 }' app.txt
    rg -n --hidden --glob '*.ts' todo
    sort -rnk2 app.txt
    tar tzf old.tar
    docker compose -f dev.yml logs --tail 20
    gh pr view 12 --json title
    rm -f app.txt
    timeout 60 npm test
    npm run anything -- --force
    npx some-tool --delete
    python -c 'print(1)'
    our-tool --hard -rf`);
  const asked = [];
  for (const command of commands) if (!(await allows(command))) asked.push(command);
  expect(asked).toEqual([]);
});

test('a rule covers what its own words name and no more, and the card’s hint gives the same harm', async () => {
  const { repo, allows, judged } = await project();
  expect(await allows('git restore .', 'git restore')).toBe(true);
  expect(await allows('git reset --hard HEAD~1', 'git reset --hard')).toBe(true);
  expect(await allows('git my-alias --anything', 'git my-alias')).toBe(true);
  expect(await allows('git restore --staged -W .', 'git restore --staged')).toBe(false);
  expect(await allows('git -c a.b=c reset --hard', 'git -c a.b=c')).toBe(false);
  expect(await allows('git --unknown value reset --hard', 'git --unknown value')).toBe(false);

  const command = 'git switch --discard-changes main';
  expect((await judged(command)).reason).toBe(
    'Discards uncommitted work, and the rule does not name “--discard-changes”.',
  );
  expect(await hintsFor(run(command), repo.path, repo.path)).toEqual(['Discards uncommitted work']);
});

test('real git keeps uncommitted work, whatever a rule for git lets through', async () => {
  const { sandbox, repo, allows } = await project();
  repo.git('branch', 'other');
  repo.commit({ 'app.txt': 'second\n' });
  const work = { 'app.txt': 'edited\n', 'new.txt': 'untracked\n' };
  writeFiles(repo.path, work);
  const verb = fc.constantFrom(...'checkout switch restore reset clean rm merge rebase revert branch add'.split(' '));
  const words = '-f -q -n -d -r -S -W -m -b -s -e -- . app.txt new.txt HEAD other --staged --worktree --hard --merge';
  const argvs = fc.sample(
    fc.tuple(verb, fc.array(fc.constantFrom(...words.split(' ')), { minLength: 1, maxLength: 3 })),
    {
      seed: 16,
      numRuns: 600,
    },
  );
  let ran = 0;
  for (const argv of argvs.map((each) => each.flat())) {
    if (!(await allows(`git ${argv.join(' ')}`))) continue;
    const cwd = join(sandbox.home, `copy-${ran++}`);
    cpSync(repo.path, cwd, { recursive: true, filter: (path) => !path.endsWith('hooks') });
    spawnSync('git', argv, { cwd, env: { ...sandbox.env, GIT_EDITOR: 'true' } });
    expect(
      Object.keys(work).map((name) => readIfThere(cwd, name)),
      argv.join(' '),
    ).toEqual(Object.values(work));
  }
  expect(ran).toBeGreaterThan(50);
});
