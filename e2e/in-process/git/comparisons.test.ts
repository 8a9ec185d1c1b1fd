import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/repository';
import { refusal } from '../../support/steps';
import { testTeam } from '../support/team';

test('a bad choice starts none of a comparison', async () => {
  const { repo, call, sandbox } = await testTeam();
  const before = repo.state();
  for (const [other, code, cwd = repo.path] of [
    ['nobody', 'AGENT_UNKNOWN'],
    ['shell', 'NOT_SUPPORTED'],
    ['puppet:two words', 'INVALID_INPUT'],
    ['puppet', 'NOT_A_REPOSITORY', sandbox.folder('plain')],
  ])
    await expect(call('compare.new', { cwd, prompt: 'Go', with: ['puppet', other!] })).rejects.toMatchObject(
      refusal(code!),
    );
  expect([repo.state(), await call('session.list', {})]).toEqual([before, []]);
});

test('keeping one removes the others, and loses only the work that was listed', async () => {
  const { repo, call, sandbox, puppetIn, restart, show } = await testTeam();
  const three = ['--with=puppet', '--with=puppet', '--with=puppet'];
  await sandbox.cli('compare', 'new', 'Fix the sums', `--cwd=${repo.path}`, ...three);
  const [comparison] = await call('compare.list', {});
  expect(comparison).toMatchObject({ results: [{ label: 'puppet' }, { label: 'puppet 2' }, { label: 'puppet 3' }] });
  const sessions = comparison!.results.map(({ session }) => session);
  for (const { id, cwd } of sessions) {
    expect(await (await puppetIn(id)).hear()).toBe('Fix the sums');
    writeFiles(cwd, { 'sum.js': id });
  }
  await restart();
  const [first, kept] = sessions;
  const keep = (input = {}) => call('compare.keep', { session: kept!.id, ...input });
  const { others, fingerprint } = await keep({ dryRun: true });
  expect(others).toMatchObject([{ losses: { uncommitted: ['sum.js'] } }, { sessions: ['puppet 3: Fix the sums'] }]);
  writeFiles(first!.cwd, { 'since.txt': 'not listed\n' });
  for (const discard of [undefined, fingerprint])
    await expect(keep({ discard })).rejects.toMatchObject(refusal('WOULD_LOSE_WORK', 'since.txt'));
  expect(sessions.map(({ cwd }) => existsSync(cwd))).toEqual([true, true, true]);

  await keep({ discard: (await keep({ dryRun: true })).fingerprint });
  expect(sessions.map(({ cwd }) => existsSync(cwd))).toEqual([false, true, false]);
  expect(await show(first!.id)).toMatchObject({ stopped: true, archivedAt: expect.any(Number) });
  expect(await show(kept!.id)).toMatchObject({ process: 'live', archivedAt: null });
  expect(await call('compare.list', {})).toEqual([]);
});
