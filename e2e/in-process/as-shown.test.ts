import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/repository';
import { failsWith, refusal } from '../support/steps';
import { testTeam } from './support/team';

async function inWorktree() {
  const team = await testTeam();
  const worker = await team.puppet({ worktree: true });
  const { cwd, worktree } = await team.call('session.show', { session: worker.id });
  return {
    ...team,
    worker,
    cwd,
    worktree: worktree!.id,
    changes: () => team.call('changes.show', { session: worker.id }),
    async give(title: string) {
      const { id } = await team.create({ title });
      await team.steer('assign', id, { session: worker.id });
      await worker.hear();
      return id;
    },
    diffOf: async (task: string) => (await team.call('task.changes', { task })).files.map(({ path }) => path),
  };
}

test('a commit is refused once a file, its content or the branch differs from what was shown', async () => {
  const { sandbox, repo, worker, cwd, changes } = await inWorktree();
  const commit = (fingerprint: string) =>
    sandbox.cli('changes', 'commit', worker.id, 'Two files', '--fingerprint', fingerprint);
  writeFiles(cwd, { 'a.txt': 'a\n', 'b.txt': 'b\n' });
  for (const meanwhile of [
    () => writeFiles(cwd, { 'late.env': 'SECRET=1\n' }),
    () => writeFiles(cwd, { 'a.txt': 'A\n' }),
    () => repo.gitIn(cwd, 'switch', '--create', 'another'),
  ]) {
    const { fingerprint } = await changes();
    meanwhile();
    expect(await commit(fingerprint)).toMatchObject(failsWith('CHANGES_CHANGED'));
    expect(repo.gitIn(cwd, 'rev-parse', 'HEAD')).toBe(repo.first);
  }
  const shown = await changes();
  expect(shown.uncommittedFiles).toEqual(['a.txt', 'b.txt', 'late.env']);
  expect(await commit(shown.fingerprint)).toEqual({ commit: expect.any(String) });
  expect(repo.gitIn(cwd, 'show', '--name-only', '--format=').split('\n')).toEqual(shown.uncommittedFiles);
});

test('a merge or a push is refused when it would take a commit that was not shown', async () => {
  const { repo, call, cwd, worktree, changes } = await inWorktree();
  repo.commit({ 'dropped.txt': 'a mistake\n' });
  repo.gitIn(cwd, 'merge', 'main');
  repo.commit({ 'own.txt': 'own\n' }, cwd);
  const { commits, fingerprint } = await changes();
  expect(commits).toHaveLength(1);

  repo.git('reset', '--hard', repo.first);
  for (const command of ['worktree.merge', 'worktree.pr'] as const)
    await expect(call(command, { worktree, fingerprint })).rejects.toMatchObject(refusal('CHANGES_CHANGED'));
  expect(repo.git('rev-parse', 'main')).toBe(repo.first);
  await call('worktree.merge', { worktree, fingerprint: (await changes()).fingerprint });
  expect(existsSync(join(repo.path, 'own.txt'))).toBe(true);
});

test('a removal is refused when a file within a listed folder has changed', async () => {
  const { repo, call, worker, cwd, worktree } = await inWorktree();
  repo.commit({ '.gitignore': 'data/\n' }, cwd);
  writeFiles(cwd, { 'data/deep/notes.txt': 'little\n' });
  await call('session.stop', { session: worker.id });
  const { losses } = await call('worktree.show', { worktree });
  writeFiles(cwd, { 'data/deep/notes.txt': 'a day of work\n' });
  await expect(call('worktree.remove', { worktree, discard: losses!.fingerprint! })).rejects.toMatchObject(
    refusal('WOULD_LOSE_WORK'),
  );
  expect(existsSync(cwd)).toBe(true);
});

test('a task’s diff is its own, and a closed task’s commit is merged only once it was named', async () => {
  const { sandbox, repo, call, steer, accept, worker, cwd, give, diffOf } = await inWorktree();
  const first = await give('Rejected');
  writeFiles(cwd, { 'rejected.txt': 'no\n', 'app.txt': 'ONE\ntwo\nthree\n' });
  await worker.complete(first);
  await steer('close', first);
  const second = await give('Wanted');
  writeFiles(cwd, { 'wanted.txt': 'yes\n', 'app.txt': 'ONE\ntwo\nTHREE\n' });
  await worker.complete(second);
  await accept(second);

  const { files, otherWork, fingerprint } = await call('task.changes', { task: second });
  expect(files.map(({ path, added }) => [path, added])).toEqual([
    ['app.txt', 1],
    ['wanted.txt', 1],
  ]);
  expect(otherWork).toEqual([expect.stringMatching(/^\w+ Rejected \(T1, closed\)$/)]);
  expect(await sandbox.cli('task', 'merge', second)).toMatchObject(failsWith('OTHER_WORK', 'Rejected (T1'));
  expect(repo.git('rev-parse', 'main')).toBe(repo.first);

  await call('task.delete', { task: first });
  await expect(call('task.merge', { task: second })).rejects.toMatchObject(refusal('OTHER_WORK', 'Rejected'));
  await expect(call('task.merge', { task: second, fingerprint, commit: repo.first })).rejects.toMatchObject(
    refusal('COMMIT_CHANGED'),
  );
  await sandbox.cli('task', 'merge', second, '--fingerprint', fingerprint);
  expect(await call('task.changes', { task: second })).toMatchObject({ files, otherWork: [] });

  const third = await give('Later');
  repo.commit({ 'colleague.txt': 'theirs\n' });
  writeFiles(cwd, { 'later.txt': 'later\n' });
  repo.gitIn(cwd, 'merge', 'main');
  await worker.complete(third);
  await accept(third);
  await call('task.merge', { task: third });
  expect(await diffOf(third)).toEqual(['later.txt']);
});

test('what a task left without reporting, committed or not, is named as other work', async () => {
  const { repo, call, steer, worker, cwd, give, diffOf } = await inWorktree();
  const first = await give('Abandoned');
  repo.commit({ 'half.txt': 'half\n' }, cwd);
  writeFiles(cwd, { 'stray.txt': 'stray\n' });
  await steer('close', first);
  const second = await give('Wanted');
  writeFiles(cwd, { 'wanted.txt': 'yes\n' });
  await worker.complete(second);
  expect((await call('task.changes', { task: second })).otherWork).toEqual([
    expect.stringContaining('Change half.txt'),
    'stray.txt (changed before it was assigned)',
  ]);
  expect(await diffOf(second)).not.toContain('half.txt');
});

test('two tasks that take turns in one worktree each keep their own diff', async () => {
  const { steer, worker, cwd, give, diffOf } = await inWorktree();
  const [first, second] = [await give('First'), await give('Second')];
  writeFiles(cwd, { 'first.txt': '1\n' });
  await worker.complete(first);
  writeFiles(cwd, { 'second.txt': '2\n' });
  await worker.complete(second);
  await steer('revise', first, { note: 'More' });
  await worker.hear();
  writeFiles(cwd, { 'more.txt': '3\n' });
  await worker.complete(first);
  expect([await diffOf(first), await diffOf(second)]).toEqual([['first.txt', 'more.txt'], ['second.txt']]);
});

test('a repository that git cannot read is not taken for no repository', async () => {
  const { repo, call, create, steer, puppet, task, workspace } = await testTeam();
  const worker = await puppet();
  const { id } = await create();
  await steer('assign', id, { session: worker.id });
  const config = join(repo.path, '.git/config');
  writeFileSync(config, `${readFileSync(config, 'utf8')}[half a line\n`);

  await expect(call('changes.show', { session: worker.id })).rejects.toMatchObject(refusal('GIT_FAILED', 'bad config'));
  await expect(worker.complete(id)).rejects.toMatchObject(refusal('GIT_FAILED', 'bad config'));
  expect((await task(id)).result).toBeNull();
  expect(await call('workspace.list', {})).toMatchObject([{ id: workspace.id, branch: 'main' }]);
});
