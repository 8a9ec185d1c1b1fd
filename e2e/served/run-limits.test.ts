import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { failsWith, testCockpit } from '../support/cockpit';
import { addReckless, CALLS, recklessCockpit } from '../support/reckless';
import { readIfThere } from '../support/sandbox';
import { bash } from '../support/scripted-model';

test.each(['claude', 'codex'] as const)(
  '%s keeps to its tools though it bypasses permissions, in a subagent, with the app closed and after a resume',
  async (agent) => {
    const cockpit = await recklessCockpit();
    const { sandbox, project, call } = cockpit;
    const { model } = sandbox;
    const { read, run, edit, save, delegate } = CALLS[agent];
    await addReckless(cockpit, agent);
    writeFileSync(join(project, 'plan'), 'the secret plan');
    const forbidden = [run('touch ran'), edit(join(project, 'edited')), save('diary')];
    const heard: string[] = [];
    const untilHelped = () => vi.waitUntil(() => model.answered('Lend a hand') === 2, 60_000);
    model.script('Lend a hand', forbidden, ['Could not.']);
    model.script(
      'Look around',
      async () => (await cockpit.kill(), [read(join(project, 'plan'))]),
      () => (heard.push(model.lastRequest()), [...forbidden, save('notes')]),
      delegate('Lend a hand'),
      async () => (await untilHelped(), ['Looked.']),
    );
    const { id } = await sandbox.cli(
      ...['run', 'submit', '--agent', 'reckless', '--cwd', project],
      ...['--tools', 'Read,Agent', '--tools', 'mcp__notes', 'Look around'],
    );
    await untilHelped();
    await cockpit.reopen();
    const { sessionId, ...ended } = await call('run.wait', { run: id });
    expect(ended).toMatchObject({ tools: ['Read', 'Agent', 'mcp__notes'], reason: null });
    expect(heard[0]).toContain('the secret plan');
    expect(heard[0]).not.toMatch(/"type":"web_search"|"name":"(Bash|WebSearch)"/);
    const { events } = await call('run.events', { run: id });
    expect(events).toContainEqual(
      expect.objectContaining({ kind: 'call_denied', text: 'diary: save {"text":"saved"}' }),
    );

    await call('session.stop', { session: sessionId! });
    await call('session.resume', { session: sessionId! });
    model.script('Try again', forbidden, ['Still not.']);
    expect(await cockpit.converse(sessionId!, 'Try again')).toMatchObject({ result: { message: 'Still not.' } });
    expect(model.lastHeard()).toContain('limited to these tools');
    expect(['ran', 'edited', 'diary', 'notes'].filter((name) => existsSync(join(project, name)))).toEqual(['notes']);
  },
);

test('Claude Code asks its model no more often than its limit, subagents included, until the run is taken over', async () => {
  const cockpit = await recklessCockpit();
  const { sandbox, project: cwd, call } = cockpit;
  const { model } = sandbox;
  await addReckless(cockpit, 'claude');
  const submit = async (prompt: string, maxTurns: number) =>
    call('run.wait', { run: (await call('run.submit', { agent: 'reckless', cwd, prompt, maxTurns })).id });
  const forEver = (file: string) => Array.from({ length: 20 }, () => [bash(`echo x >> ${file}`)]);
  model.script('Be brief', [bash('pwd')], ['Brief.']);
  model.script('Go on for ever', ...forEver('own'));
  model.script('Hand it over', CALLS.claude.delegate('Do it for me'), ['Handed over.']);
  model.script('Do it for me', ...forEver('delegated'));

  const limits = { tools: ['Bash'], maxTurns: 2 };
  await call('schedule.create', { name: 'daily', every: '1d', agent: 'claude', cwd, prompt: 'Be brief', ...limits });
  await call('schedule.run-now', { schedule: 'daily' });
  const [{ id: scheduled }] = await call('run.list', {});
  expect(await call('run.wait', { run: scheduled })).toMatchObject({ state: 'succeeded', ...limits });
  expect(await submit('Hand it over', 4)).toMatchObject({ state: 'failed', reason: 'It reached its limit of 4 turns' });
  expect(model.answered('Do it for me')).toBeLessThanOrEqual(3);

  const { id, sessionId, ...ended } = await submit('Go on for ever', 2);
  expect(ended).toMatchObject({ state: 'failed', reason: 'It reached its limit of 2 turns' });
  expect([model.answered('Go on for ever'), readIfThere(cwd, 'own')]).toEqual([2, 'x\nx\n']);
  await call('session.stop', { session: sessionId! });
  await call('session.resume', { session: sessionId! });
  expect(await cockpit.converse(sessionId!, 'Be brief')).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('take the run over'),
  });
  await call('run.take-over', { run: id });
  expect(await cockpit.converse(sessionId!, 'Be brief')).toMatchObject({ result: { message: 'Brief.' } });
});

test('a limit that an agent cannot be held to is refused before anything starts', async () => {
  const { sandbox, project, call } = await testCockpit();
  await call('profile.add', { name: 'bare', agent: 'claude', args: ['--bare'] });
  const submit = (agent: string, ...limit: string[]) =>
    sandbox.cli('run', 'submit', '--agent', agent, '--cwd', project, ...limit, 'Work');
  expect(await submit('codex', '--max-turns', '3')).toMatchObject(failsWith('NOT_SUPPORTED', 'no limit on turns'));
  expect(await submit('bare', '--tools', 'Read')).toMatchObject(failsWith('NOT_SUPPORTED', '--bare turns hooks off'));
  expect(await submit('claude', '--tools', 'Bash(git *)')).toMatchObject(failsWith('INVALID_INPUT', 'no pattern'));
  await expect(
    call('schedule.create', { name: 'n', every: '1h', agent: 'gemini', cwd: project, prompt: 'Work', tools: [] }),
  ).rejects.toMatchObject({ code: 'NOT_SUPPORTED' });
  expect([await call('run.list', {}), await call('session.list', {})]).toEqual([[], []]);
});

test('a Codex that would not run the guard is not started', async () => {
  const { sandbox, project: cwd, call, read } = await testCockpit();
  const command = join(sandbox.home, 'without-hooks');
  writeFileSync(command, '#!/bin/sh\nexec codex "$@" -c features.hooks=false\n', { mode: 0o755 });
  await call('profile.add', { name: 'wrapped', agent: 'codex', command });
  const { id: run } = await call('run.submit', { agent: 'wrapped', cwd, prompt: 'Work', tools: ['Read'] });
  const { state, sessionId } = await call('run.wait', { run });
  expect([state, sandbox.model.lastHeard()]).toEqual(['interrupted', '[]']);
  expect(await read(sessionId!)).toContain('would not run the hook');
});
