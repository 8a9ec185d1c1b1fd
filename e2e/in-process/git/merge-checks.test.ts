import { expect, test } from 'vitest';
import { MARKED } from '../../support/repository';
import { refusal } from '../../support/steps';
import { CHANGED, CLASHING, withRemote } from '../support/remote';

test('conflict markers that were committed reach the base only when they are allowed', async () => {
  const { sandbox, repo, call, open } = await withRemote();
  const { cwd, worktree, git } = await open();
  repo.commit({ ...CHANGED, 'sub folder/*é.txt': MARKED.replaceAll('\n', '\r\n') }, cwd);
  const before = repo.commit(CLASHING);
  expect(() => git('merge', 'main')).toThrow();
  git('commit', '--all', '--no-edit');

  const refused = { code: 'CONFLICT_MARKERS', details: { files: ['app.txt', 'sub folder/*é.txt'] } };
  for (const how of [{}, { squash: true }, { ffOnly: true }])
    for (const command of ['worktree.check-merge', 'worktree.merge'] as const)
      await expect(call(command, { worktree, ...how })).rejects.toMatchObject(refused);
  await expect(call('worktree.merge', { worktree })).rejects.toMatchObject(
    refusal('CONFLICT_MARKERS', '--allow-markers'),
  );
  expect(repo.git('rev-parse', 'main')).toBe(before);

  await sandbox.cli('worktree', 'merge', worktree, '--allow-markers');
  expect(repo.git('show', 'main:app.txt')).toContain('<<<<<<< HEAD');
});

test('markers that the base has already, and what only looks like one, stop no merge', async () => {
  const { repo, call, open } = await withRemote();
  const padded = `${MARKED}${'line\n'.repeat(20)}`;
  repo.commit({ 'edited.txt': MARKED, 'moved.txt': padded, 'mended.txt': `a\n${MARKED}`, 'gone.txt': `b\n${MARKED}` });
  const { cwd, worktree, git } = await open();
  git('mv', 'moved.txt', 'there.txt');
  git('rm', 'gone.txt');
  const head = repo.commit(
    {
      'edited.txt': `${MARKED}more\n`,
      'mended.txt': 'ours\n',
      'title.md': 'A title\n=======\n',
      'half.txt': '<<<<<<< alone\n',
      'binary.dat': `\0\n${MARKED}`,
    },
    cwd,
  );
  expect(await call('worktree.merge', { worktree })).toMatchObject({ commit: head });
});

test('a squash gets the message that was offered for it, which leaves merges out', async () => {
  const { repo, call, open } = await withRemote();
  const { cwd, worktree, git } = await open();
  repo.commit({ 'own.txt': 'own\n' }, cwd);
  git('commit', '--amend', '--message=Add mine\n\nAnd say why.');
  repo.commit({ 'theirs.txt': 'theirs\n' });
  git('merge', 'main', '--message=Catch up');
  expect(await call('worktree.squash-message', { worktree })).toEqual({ message: 'Add mine\n\nAnd say why.' });

  repo.commit({ 'own.txt': 'more\n' }, cwd);
  git('commit', '--amend', '--message=Add more');
  const { message } = await call('worktree.squash-message', { worktree });
  await call('worktree.merge', { worktree, squash: true });
  expect([message, repo.git('log', '-1', '--format=%B').trim()]).toEqual(['Add mine\n\n- Add more', message]);
});
