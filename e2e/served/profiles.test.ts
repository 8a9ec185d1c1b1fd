import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import practice from '../../main/agents/plugins/practice.json';
import { failsWith, testCockpit } from '../support/cockpit';
import { addPlugin } from '../support/locker';
import { readIfThere } from '../support/sandbox';

test('a profile is checked before each launch, and a session keeps the one that it started with', async () => {
  const cockpit = await testCockpit();
  const { cli } = cockpit.sandbox;
  const check = ['--check', 'test', '--check=-e', '--check', 'healthy', '--advice', 'Make the file first.'];
  await cli('profile', 'add', 'blue', '--agent', 'practice', '--env', 'COLOUR=blue', '--mode', 'auto', ...check);
  const launch = () => cli('session', 'new', '--agent', 'blue', '--cwd', cockpit.project);
  expect(await launch()).toMatchObject(failsWith('HEALTH_CHECK_FAILED', 'Make the file first.'));
  expect(await cli('session', 'list')).toEqual([]);
  writeFileSync(join(cockpit.project, 'healthy'), '');
  const { id: session } = await launch();
  await cockpit.until(session, { agent: 'blue', mode: 'auto', activity: 'idle' });

  await cli('profile', 'add', 'blue', '--agent', 'practice', '--env', 'COLOUR=red');
  await cli('profile', 'remove', 'blue');
  await cli('session', 'stop', 'blue');
  await cli('session', 'resume', 'blue');
  await cockpit.converse(session, 'echo $COLOUR > colour');
  expect(readIfThere(cockpit.project, 'colour')).toBe('blue\n');
  expect(await cli('profile', 'add', 'claude', '--agent', 'codex')).toMatchObject(failsWith('NAME_TAKEN'));
  expect(await cli('profile', 'add', 'x', '--agent', 'codex', '--env', 'novalue')).toMatchObject(
    failsWith('INVALID_INPUT', 'NAME=value'),
  );
});

test('a profile gives Claude Code its own config home and arguments', async () => {
  const cockpit = await testCockpit();
  const { home, cli } = cockpit.sandbox;
  mkdirSync(join(home, 'work'));
  copyFileSync(join(home, '.claude.json'), join(home, 'work/.claude.json'));
  await cli(
    'profile',
    'add',
    'work',
    '--agent',
    'claude',
    '--config-home',
    '~/work',
    '--arg=--name',
    '--arg',
    'At work',
  );
  const session = await cockpit.start('work');
  expect(await cockpit.converse(session, 'hello')).toMatchObject({ state: 'completed' });
  await cockpit.until(session, { title: 'At work' });
  expect([existsSync(join(home, 'work/projects')), existsSync(join(home, '.claude/projects'))]).toEqual([true, false]);
});

test('a bad or colliding manifest is listed with its errors, and a good one works as Windows saves it', async () => {
  const cockpit = await testCockpit();
  const { sandbox } = cockpit;
  addPlugin(
    sandbox,
    'a.json',
    `\ufeff// Mine\n${JSON.stringify({ ...practice, name: 'mine' }, null, 2).replace(/\n}$/, ',\n}')}`.replaceAll(
      '\n',
      '\r\n',
    ),
  );
  addPlugin(sandbox, 'b.json', { ...practice, name: 'other', aliases: ['mine', 'claude'] });
  addPlugin(sandbox, 'c.json', {
    ...practice,
    name: 'texty',
    launch: 'agent --go',
    identity: { source: 'linux-flock-owner', folder: '/tmp' },
  });
  addPlugin(sandbox, 'd.json', '{ "name": “curly” }');
  addPlugin(sandbox, 'f.json.txt', { ...practice, name: 'notepad' });
  addPlugin(sandbox, 'g.json', { ...practice, name: 'slashes', launch: ['C:\tools\new.exe'] });
  const accented = JSON.stringify({ ...practice, name: 'old', label: 'José' });
  writeFileSync(join(sandbox.data, 'plugins/e.json'), accented, 'latin1');
  expect((await sandbox.cli('plugin', 'list')).map(({ errors }: { errors: string[] }) => errors.join('\n'))).toEqual([
    '',
    expect.stringMatching(/"mine" is taken by a.json.*\n.*"claude" is taken/),
    expect.stringMatching(/launch: must be a list of arguments.*\nidentity.folder: must start with ~/),
    expect.stringContaining('quotes must be straight'),
    expect.stringContaining('save it as UTF-8'),
    expect.stringContaining('without .txt'),
    expect.stringContaining('write backslashes twice'),
  ]);
  expect((await sandbox.cli('agent', 'list')).map(({ name }: { name: string }) => name)).toEqual([
    'claude',
    'codex',
    'gemini',
    'opencode',
    'qwen',
    'copilot',
    'pi',
    'practice',
    'shell',
    'acp',
    'mine',
  ]);

  const session = await cockpit.start('mine', 'touch made');
  const [request] = await cockpit.pending();
  rmSync(join(sandbox.data, 'plugins'), { recursive: true });
  await cockpit.kill();
  await cockpit.reopen();
  await cockpit.allow(request);
  await cockpit.until(session, { activity: 'idle', identity: { outcome: 'verified' } });
  expect(existsSync(join(cockpit.project, 'made'))).toBe(true);
});
