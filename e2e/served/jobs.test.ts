import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LOG_PART_BYTES } from '../../main/features/background/jobs/log';
import { failsWith, testCockpit } from '../support/cockpit';
import { writeFiles } from '../support/repository';
import { isRunning, readIfThere } from '../support/sandbox';
import { refusal, testTeam } from '../support/team';

const untilFile = (name: string) => `until [ -e ~/${name} ]; do sleep 0.05; done`;

test('a job has its caller’s folder and variables, pipefail, and no secret on disk or in a process’s arguments', async () => {
  const { sandbox, project, call } = await testCockpit();
  const secret = 'hunter2-hunter2';
  const command = `pwd; echo \${#SECRET} >/dev/stderr; ${untilFile('go')}; (exit 3) | cat`;
  const { id } = JSON.parse(
    (await sandbox.run(['--json', 'job', 'start', command], { cwd: project, extraEnv: { SECRET: secret } })).stdout,
  );
  await expect
    .poll(() => call('job.peek', { job: id }))
    .toMatchObject({ status: 'running', output: `${project}\n15\n` });
  expect(await sandbox.run(['job', 'wait', id, '--timeout', '0.1'])).toMatchObject({ code: 2 });
  expect([await sandbox.isRunning(secret), await sandbox.isRunning('SECRET')]).toEqual([false, false]);
  expect(() => execFileSync('grep', ['-rqsF', '-D', 'skip', secret, sandbox.home])).toThrow();
  expect(await call('session.list', {})).toEqual([]);
  expect((await call('session.read', { session: (await call('job.peek', { job: id })).sessionId! })).text).toContain(
    project,
  );
  writeFiles(sandbox.home, { go: '' });
  expect(await sandbox.cli('job', 'wait', id)).toMatchObject({ status: 'failed', exitCode: 3 });
  expect(await sandbox.cli('job', 'start', '--cwd', join(project, 'missing'), 'true')).toMatchObject(
    failsWith('FOLDER_NOT_FOUND'),
  );
  expect(await call('job.list', {})).toHaveLength(1);
});

test('a job’s errors stay in order with its output, and its NODE_OPTIONS are its own', async () => {
  const cockpit = await testCockpit();
  const command =
    'echo 1; echo 2 >/dev/stderr; echo 3; echo "$NODE_OPTIONS,$ELECTRON_RUN_AS_NODE"; (sleep 1; echo 4) &';
  const environment = { ...cockpit.sandbox.env, NODE_OPTIONS: '--require=missing' };
  const { id } = await cockpit.call('job.start', { command, cwd: cockpit.project, environment });
  expect(await cockpit.call('job.wait', { job: id })).toMatchObject({
    exitCode: 0,
    output: '1\n2\n3\n--require=missing,\n4\n',
  });
});

test('the quickest commands are read rightly, and a key starts one once', async () => {
  const { call, project: cwd } = await testCockpit();
  const codes = Array.from({ length: 12 }, (_code, index) => index % 3);
  const jobs = await Promise.all(
    codes.map((code) => call('job.start', { command: `printf ${code}; exit ${code}`, cwd })),
  );
  expect(await Promise.all(jobs.map(({ id }) => call('job.wait', { job: id })))).toMatchObject(
    codes.map((code) => ({ status: code ? 'failed' : 'completed', exitCode: code, output: String(code) })),
  );
  const twice = await Promise.all([1, 2].map(() => call('job.start', { command: 'echo x >> count', cwd }, 'key')));
  expect(twice[0].id).toBe(twice[1].id);
  await expect(call('job.start', { command: 'true', cwd }, 'key')).rejects.toMatchObject(refusal('KEY_CONFLICT'));
  await call('job.wait', { job: twice[0].id });
  expect(readIfThere(cwd, 'count')).toBe('x\n');
});

test('a log is capped, and a peek is its end in whole characters', async () => {
  const { call, project: cwd } = await testCockpit();
  const { id } = await call('job.start', { command: `yes ${'界'.repeat(30)} | head -n 150000; printf end.`, cwd });
  const { output, log } = await call('job.wait', { job: id, timeout: 100 });
  expect(output).toMatch(/^[界\n]+end\.$/);
  expect(Buffer.byteLength(output)).toBeGreaterThan(32 * 1024 - 3);
  expect(Buffer.byteLength(output)).toBeLessThanOrEqual(32 * 1024);
  for (const part of [log, `${log}.1`]) expect(statSync(part).size).toBeLessThanOrEqual(LOG_PART_BYTES);
});

test('an exit code is recorded while the app is down, even if tmux goes too', async () => {
  const { sandbox, call, project: cwd, kill, reopen } = await testCockpit();
  const [ends, hangs] = [
    await call('job.start', { command: `${untilFile('go')}; exit 7`, cwd }),
    await call('job.start', { command: 'sleep 1000', cwd }),
  ];
  await kill();
  writeFiles(sandbox.home, { go: '' });
  await expect.poll(() => readIfThere(`${ends.log}.exit`)).toBe('7\n');
  sandbox.tmux('kill-server');
  await reopen();
  expect(await call('job.peek', { job: ends.id })).toMatchObject({ status: 'failed', exitCode: 7 });
  expect(await call('job.peek', { job: hangs.id })).toMatchObject({
    status: 'failed',
    exitCode: null,
    reason: expect.stringContaining('vanished'),
  });
});

test('kill ends those that ignore TERM, left their parent or dropped their variables', async () => {
  const { call, project: cwd, kill, reopen } = await testCockpit();
  const stay = `sh -c 'trap "" TERM HUP; echo $$; while :; do sleep 1; done'`;
  const { id: job } = await call('job.start', {
    command: `(setsid ${stay} &); (env -i PATH=$PATH ${stay} &); ${stay}`,
    cwd,
  });
  const pids = async () => (await call('job.peek', { job })).output.match(/^\d+$/gm)?.map(Number) ?? [];
  await expect.poll(pids).toHaveLength(3);
  await kill();
  await reopen();
  expect(await call('job.kill', { job })).toMatchObject({ status: 'cancelled' });
  expect(await Promise.all((await pids()).map(isRunning))).toEqual([false, false, false]);
});

test('an agent’s job goes through the queue and the rules, and no other agent sees it', async () => {
  const team = await testTeam();
  const { call, repo, pending } = team;
  const [agent, other] = [await team.puppet(), await team.puppet()];
  await team.until(agent.id, { identity: { outcome: 'verified' } });
  const denied = agent.call('job.start', { command: 'touch denied' }).catch((error) => error);
  await team.deny((await pending())[0]);
  expect([await denied, existsSync(join(repo.path, 'denied'))]).toMatchObject([refusal('DENIED'), false]);

  const environment = { PATH: '/usr/bin:/bin', MINE: 'secret value' };
  const started = agent.call('job.start', { command: 'printenv MINE', environment });
  const [card] = await pending();
  expect(card.detail).toMatchObject({
    kind: 'command',
    command: 'printenv MINE',
    description: expect.stringMatching(/MINE$/),
  });
  await team.allow(card);
  const { id: job } = await started;
  expect(await agent.call('job.wait', { job })).toMatchObject({ output: 'secret value\n', cwd: repo.path });
  for (const verb of ['peek', 'wait', 'kill'] as const)
    await expect(other.call(`job.${verb}`, { job })).rejects.toMatchObject(refusal('JOB_NOT_FOUND'));
  expect(await other.call('job.list', {})).toEqual([]);

  await call('rule.add', { cwd: [repo.path], argv: ['printenv', 'MINE'] });
  const byRule = await agent.call('job.start', { command: 'printenv MINE', environment });
  expect(await agent.call('job.wait', { job: byRule.id })).toMatchObject({ output: '', exitCode: 1 });

  // An agent that stops waiting takes its request with it.
  const leaving = team.sandbox.run(['job', 'start', '--cwd', repo.path, 'sleep 1'], {
    extraEnv: { WHEELHOUSE_TOKEN: other.token },
    timeoutMs: 5_000,
  });
  const [abandoned] = await pending();
  await leaving;
  await team.untilSettled(abandoned.id, { state: 'withdrawn' });
  expect(await call('turn.list', { session: agent.id })).toEqual([]);
});

test('real Claude Code gets one follow-up for a job that outlasts its wait and the app, and none for a killed one', async () => {
  const cockpit = await testCockpit();
  const { sandbox, call, pending } = cockpit;
  const tool = (name: string, input: object) => [{ tool: `mcp__wheelhouse__job_${name}`, input }];
  const waitForLatest = async () => tool('wait', { job: (await call('job.list', {}))[0].id, timeout: 0.1 });
  sandbox.model.script(
    'Build twice',
    tool('start', { command: 'sleep 1000' }),
    waitForLatest,
    tool('start', { command: `${untilFile('go')}; echo built` }),
    waitForLatest,
  );
  const session = await cockpit.start('claude', 'Build twice');
  // Its first request outlasts the app too.
  const [first] = await pending();
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.allow(first);
  await expect
    .poll(() => call('approval.list', {}))
    .toMatchObject([{ summary: expect.stringContaining('echo built') }]);
  await cockpit.allow((await pending())[0]);
  const turns = () => call('turn.list', { session });
  await expect.poll(turns).toMatchObject([{ state: 'completed' }]);
  const [slow, killed, ...others] = await call('job.list', {});
  expect(others).toEqual([]);
  await call('job.kill', { job: killed.id });

  await cockpit.kill();
  writeFiles(sandbox.home, { go: '' });
  await expect.poll(() => readIfThere(`${slow.log}.exit`)).toBe('0\n');
  await cockpit.reopen();
  await expect
    .poll(turns)
    .toMatchObject([
      {},
      { state: 'completed', text: expect.stringContaining(`"${slow.id}" completed with exit code 0`) },
    ]);
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.converse(session, 'Anything else?');
  expect(await turns()).toHaveLength(3);
});

test('a card is for exactly its variables, and an agent’s job acts as that agent', async () => {
  const team = await testTeam();
  const agent = await team.puppet();
  const start = (environment: Record<string, string>) =>
    agent.call('job.start', { command: '"$WHEELHOUSE_CLI" --json job list; printenv EXTRA', environment }, 'key');
  const started = start({ PATH: '/usr/bin:/bin', EXTRA: 'shown' });
  const [card] = await team.pending();
  start({ PATH: '/usr/bin:/bin', EXTRA: 'swapped' }).catch(() => undefined);
  await team.pending(2);
  await team.allow(card);
  const { id: job } = await started;
  expect((await agent.call('job.wait', { job })).output).toMatch(new RegExp(`"id":"${job}".*\\nshown\\n$`));
});
