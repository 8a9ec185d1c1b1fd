import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { failsWith, testCockpit, type TestCockpit } from '../support/cockpit';
import { registerDesk } from '../support/desk';
import { ODD_ACP_AGENT } from '../support/sandbox';
import { bash } from '../support/scripted-model';
import { refusal, testTeam } from '../support/team';

const DAY_MS = 86_400_000;

/** Each marker that the data folder holds, with its file. */
function markersIn({ sandbox }: TestCockpit) {
  const files = readdirSync(sandbox.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.flatMap(({ parentPath, name }) => {
    const path = join(parentPath, name);
    // The search index may replace a file just now.
    const content = existsSync(path) ? readFileSync(path, 'latin1') : '';
    const found = new Set(`${path}\n${content}`.match(/quokka[a-z]+?x/g));
    return [...found].map((marker) => `${marker} in ${relative(sandbox.data, path)}`);
  });
}

/** As an update leaves one. */
async function withBackup(cockpit: TestCockpit, number = 3) {
  await cockpit.served().stop();
  const store = join(cockpit.sandbox.data, 'wheelhouse.db');
  copyFileSync(store, `${store}.before-migration-${number}`);
  await cockpit.reopen();
  return `${store}.before-migration-${number}`;
}

test('text that went through every feature is nowhere in the data folder once it is deleted', async () => {
  const team = await testTeam();
  const { sandbox, repo } = team;
  const cwd = repo.path;
  // With keys, as the window calls.
  const call: typeof team.call = (name, input) => team.call(name, input, randomUUID());
  await registerDesk(sandbox, 'command');

  sandbox.model.script('quokkapromptx', [bash('touch quokkacommandx')], ['Said quokkareplyx.']);
  const claude = await call('session.new', { agent: 'claude', cwd, mode: 'ask', prompt: 'quokkapromptx' });
  const [{ id, fingerprint }] = await team.pending();
  await call('approval.deny', { id, fingerprint, reason: 'quokkareasonx' });
  await expect.poll(() => call('turn.list', { session: claude.id })).toMatchObject([{ state: 'completed' }]);
  await call('session.rename', { session: claude.id, title: 'quokkatitlex' });
  await call('session.keep-file', { session: claude.id, name: 'a.txt', content: btoa('quokkapastedx') });
  await call('rule.add', { cwd, session: claude.id, argv: ['echo', 'quokkarulex'] });

  const shell = await call('session.new', { agent: 'shell', cwd, worktree: true, title: 'quokkabranchx' });
  await team.type(shell.id, 'echo quokka"screenx"\r');
  await team.untilShown(shell.id, 'quokkascreenx');

  await call('profile.add', {
    name: 'odd',
    agent: 'acp',
    command: process.execPath,
    args: [ODD_ACP_AGENT, 'quokkaprofilex'],
  });
  const acp = await call('session.new', { agent: 'odd', cwd, prompt: 'quokkatranscriptx' });
  await expect.poll(() => markersIn(team)).toContainEqual(expect.stringMatching(/quokkatranscriptx in transcripts/));

  const worker = await team.puppet();
  const task = await call('task.create', { cwd, title: 'quokkataskx', spec: 'quokkaspecx' });
  await team.steer('assign', task.id, { session: worker.id });
  await worker.hear();
  await worker.complete(task.id, { summary: 'quokkasummaryx' });
  await expect(worker.call('task.show', { task: 'quokkarefusedx' })).rejects.toThrow();
  await call('task.comment', { task: task.id, text: 'quokkacommentx' });
  await call('task.close', { task: task.id, note: 'quokkanotex' });

  for (const owner of [claude.id, task.id])
    await call('draft.set', { owner, name: 'message', revision: randomUUID(), value: 'quokkadraftx' });

  const job = await call('job.start', { cwd, command: 'echo quokkajobx quokka"outputx"' });
  await call('job.wait', { job: job.id, timeout: 90 });
  const terms = { agent: 'practice', mode: 'auto', cwd };
  const [kept, run] = [
    await call('run.submit', { ...terms, prompt: 'echo quokkarunsessionx' }),
    await call('run.submit', { ...terms, prompt: 'echo quokkarunx' }),
  ];
  const { sessionId: runSession } = await call('run.wait', { run: kept.id });
  await call('run.wait', { run: run.id });
  const schedule = await call('schedule.create', { ...terms, name: 'daily', every: '1d', prompt: 'quokkaschedulex' });
  await call('schedule.pause', { schedule: schedule.id });
  const operation = await call('operation.submit', { adapter: 'desk', input: { title: 'quokkaticketx' } });
  expect(JSON.stringify(await call('search', { text: 'quokka' }))).toContain('Said ');
  await withBackup(team);
  expect(new Set(markersIn(team).map((found) => found.split(' ')[0])).size).toBeGreaterThanOrEqual(20);

  await call('task.delete', { task: task.id });
  for (const session of [claude.id, shell.id, acp.id, worker.id, runSession!]) {
    await call('session.stop', { session });
    await call('session.delete', { session });
  }
  await call('worktree.remove', { worktree: shell.worktree!.id });
  await call('profile.remove', { name: 'odd' });
  await call('schedule.remove', { schedule: schedule.id });
  await sandbox.cli('job', 'delete', job.id);
  await sandbox.cli('run', 'delete', run.id);
  await sandbox.cli('operation', 'delete', operation.id);

  await expect.poll(() => markersIn(team)).toEqual([]);
  expect(await call('run.list', {})).toMatchObject([{ id: kept.id, state: 'succeeded' }]);
});

test('work that is not over cannot be deleted, and a deleted job’s key does not start it again', async () => {
  const { call, sandbox, project: cwd } = await testCockpit();
  const start = () => call('job.start', { cwd, command: 'sleep 600' }, 'once');
  const job = await start();
  const run = await call('run.submit', { agent: 'practice', mode: 'ask', cwd, prompt: 'true' });
  expect(await sandbox.cli('job', 'delete', job.id)).toMatchObject(failsWith('JOB_RUNNING'));
  expect(await sandbox.cli('run', 'delete', run.id)).toMatchObject(failsWith('RUN_STATE'));
  await call('job.kill', { job: job.id });
  await call('job.delete', { job: job.id });
  await expect(start()).rejects.toMatchObject(refusal('JOB_NOT_FOUND', 'deleted'));
  expect(await call('job.list', {})).toEqual([]);
});

test('old keys, old backups and refs that no task needs expire, and newer ones stay', async () => {
  const team = await testTeam();
  const { call, sandbox, repo, create, steer, puppet } = team;
  const worker = await puppet();
  const { id } = await create();
  await steer('assign', id, { session: worker.id });
  await worker.complete(id);
  const { before, after } = (await team.task(id)).result!.snapshots!;
  const unneeded = repo.commit({ 'later.txt': 'later\n' });
  for (const commit of [repo.first, unneeded]) repo.git('update-ref', `refs/wheelhouse/${commit}`, commit);
  for (const key of ['old', 'new']) await call('preferences.set', { theme: 'dark' }, key);
  const [old, recent] = [await withBackup(team, 2), await withBackup(team, 3)];

  await team.served().stop();
  const longAgo = Date.now() - 31 * DAY_MS;
  utimesSync(old, longAgo / 1_000, longAgo / 1_000);
  new Sqlite(join(sandbox.data, 'wheelhouse.db'))
    .exec(`UPDATE receipts SET createdAt = ${longAgo} WHERE id = 'operator:old'`)
    .close();
  await team.reopen();
  const kept = () => repo.git('for-each-ref', '--format=%(objectname)', 'refs/wheelhouse/*').split('\n');
  await expect.poll(kept).toEqual([...new Set([repo.first, before, after])].sort());
  await call('task.delete', { task: (await steer('close', (await create()).id)).id });
  expect([existsSync(old), existsSync(recent)]).toEqual([false, true]);
  await call('preferences.set', { theme: 'light' }, 'old');
  await expect(call('preferences.set', { theme: 'light' }, 'new')).rejects.toMatchObject(refusal('KEY_CONFLICT'));
});
