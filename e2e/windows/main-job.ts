import { rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../support/repository';
import { readIfThere } from '../support/sandbox';
import { write } from '../support/scripted-model';
import { createWindows, NODE, type Windows } from './wine';

let windows: Windows;
beforeAll(async () => void (windows = await createWindows()));
afterAll(() => windows.dispose());

async function openCockpit(app?: string[]) {
  const cockpit = await windows.serve(app);
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.log(await cockpit.describeSessions().catch(() => ''));
    await cockpit.kill();
  });
  return cockpit;
}
const inProject = (name: string) => `${windows.project}\\${name}`;
const contentOf = (name: string) => readIfThere(windows.here(inProject(name)));

test('Claude Code is verified, keeps its card through a kill of the cockpit, and obeys an Allow and a rule', async () => {
  windows.model.script(
    'make the marker',
    [write(inProject('marker.txt'), 'made')],
    [write(inProject('src\\a.txt'), 'by rule')],
  );
  const first = await openCockpit();
  // Wine's console garbles its screen, where no message can then be typed safely. So the prompt is an argument.
  await first.call('profile.add', { name: 'prompted', agent: 'claude', args: ['make the marker'] });
  const session = await first.start('prompted');
  await first.until(session, { identity: { outcome: 'verified' } });
  const [request] = await first.pending();
  expect(request.summary).toBe('Create marker.txt');
  await first.kill();

  const cockpit = await openCockpit();
  await cockpit.until(session, { process: 'live', identity: { outcome: 'verified' } });
  await cockpit.call('rule.add', { cwd: windows.project, edit: 'src/**' });
  expect(contentOf('marker.txt')).toBeNull();
  expect(await windows.cli('approval', 'allow', request.id, '--fingerprint', request.fingerprint)).toMatchObject({
    decision: 'allow',
  });
  await expect.poll(() => [contentOf('marker.txt'), contentOf('src\\a.txt')]).toEqual(['made', 'by rule']);
  expect(await cockpit.call('session.stop', { session })).toMatchObject({ process: 'exited' });
});

test('an ACP agent takes a message, and its request is a card', async () => {
  const cockpit = await openCockpit();
  await cockpit.call('profile.add', {
    name: 'odd',
    agent: 'acp',
    command: NODE,
    args: [`${windows.tools}\\acp-agent.mjs`],
  });
  const session = await cockpit.start('odd');
  await cockpit.until(session, { identity: { outcome: 'verified' } });
  const turn = await cockpit.send(session, 'ask');
  await cockpit.allow((await cockpit.pending())[0]);
  await cockpit.untilTurn(turn.id, { state: 'completed' });
  expect((await cockpit.call('session.read', { session })).text).toContain('Heard: id-allow_once');
  expect(await cockpit.call('session.stop', { session })).toMatchObject({ process: 'exited' });
});

test('the practice agent takes a message, and Stop ends its whole tree, even an orphan that dropped its variables', async () => {
  const cockpit = await openCockpit();
  const stay = "require('fs').appendFileSync('pids', process.pid + ' '); setInterval(() => {}, 1000)";
  const start = (script: string) =>
    `require('child_process').spawn(process.execPath, ['${script}'], { detached: true, stdio: 'ignore', env: {} }).unref()`;
  const scripts = {
    'orphan.cjs': stay,
    'parent.cjs': start('orphan.cjs'),
    'tree.cjs': `${start('parent.cjs')}; ${stay}`,
  };
  for (const [name, text] of Object.entries(scripts)) writeFileSync(windows.here(inProject(name)), text);
  writeFileSync(windows.here(`${windows.tools}\\tree.cmd`), `@set > variables\r\n@"${NODE}" tree.cjs\r\n`);
  const session = await cockpit.start('practice');
  await cockpit.until(session, { identity: { outcome: 'verified' } });
  await cockpit.send(session, 'tree');
  await cockpit.allow((await cockpit.pending())[0]);
  await expect.poll(() => contentOf('pids')).toMatch(/^\d+ \d+ $/);
  expect(contentOf('variables')).toContain('WHEELHOUSE_SESSION_ID');
  expect(contentOf('variables')).not.toContain('ELECTRON_RUN_AS_NODE');

  const pids = contentOf('pids')!.trim().replace(' ', ',');
  const living = () =>
    windows.node('-p', `[${pids}].filter((pid) => { try { return process.kill(pid, 0) } catch {} }).length`).ended;
  expect(await living()).toMatch(/^2/);
  expect(await cockpit.call('session.stop', { session })).toMatchObject({ process: 'exited' });
  expect(await living()).toMatch(/^0/);
});

test('a job keeps its output in order and its exit code while the cockpit is dead, and another is killed', async () => {
  const first = await openCockpit();
  const script = `const fs = require('fs');
    for (const fd of [1, 2, 1]) fs.writeSync(fd, fd + ' ');
    fs.writeSync(1, [process.env.ELECTRON_RUN_AS_NODE, process.env.WHEELHOUSE_JOB_COMMAND, process.argv[2]].join());
    setInterval(() => fs.existsSync(process.argv[2]) && process.exit(7), 100)`;
  writeFileSync(windows.here(inProject('job.cjs')), script);
  writeFileSync(windows.here(`${windows.tools}\\work.cmd`), `@"${NODE}" job.cjs %*\r\n`);
  const { id, log } = await windows.cli('job', 'start', 'echo first&& work "go on"', '--cwd', windows.project);
  const endless = await first.call('job.start', { command: 'work never', cwd: windows.project });
  await expect(first.call('job.start', { command: 'echo a\necho b', cwd: windows.project })).rejects.toMatchObject({
    code: 'INVALID_INPUT',
  });
  await expect.poll(() => readIfThere(windows.here(log))).toBe('first\r\n1 2 1 ,,go on');
  await first.kill();
  writeFileSync(windows.here(inProject('go on')), '');
  await expect.poll(() => readIfThere(windows.here(`${log}.exit`))).toBe('7\n');

  const cockpit = await openCockpit();
  expect(await cockpit.call('job.wait', { job: id })).toMatchObject({ status: 'failed', exitCode: 7 });
  await expect.poll(() => cockpit.call('job.peek', { job: endless.id })).toMatchObject({ output: '1 2 1 ,,never' });
  expect(await cockpit.call('job.kill', { job: endless.id })).toMatchObject({ status: 'cancelled' });
});

test('rules and file links know drives, case and the other spellings of a path', async () => {
  const cockpit = await openCockpit();
  writeFiles(windows.here(windows.project), { 'Lib/a.txt': '', 'secret notes/key.txt': '' });
  const workspace = await cockpit.call('workspace.add', { dir: 'c:/MY PROJECT' });
  expect(workspace.path).toBe(windows.project);
  const cwd = windows.project;
  for (const program of ['cat', 'git', 'git.exe'])
    await cockpit.call('rule.add', { cwd, prefix: true, argv: [program] });
  await cockpit.call('rule.add', { cwd, read: inProject('secret notes'), ask: true });
  await cockpit.call('rule.add', { cwd, prefix: true, argv: ['git', 'log'], ask: true });
  const allowed = [
    'cat lib/A.TXT',
    String.raw`cat 'Lib\a.txt'`,
    "cat 'c:/my project/Lib/a.txt'",
    "cd '/c/my project/Lib' && cat a.txt",
    'git.exe status',
  ];
  const refused = [
    ...["cat 'SECRET NOTES/key.txt'", "cat 'secret notes./key.txt'", "cat 'secret notes::$INDEX_ALLOCATION/key.txt'"],
    ...[
      String.raw`cat '..\tools\claude.cmd'`,
      'cat Z:/etc/hostname',
      'cat Z:hostname',
      'cd /c/tools && cat claude.cmd',
    ],
    ...[String.raw`cat '\\127.0.0.1\share\a'`, 'cat .GIT./config', 'git.exe log'],
  ];
  const passed = [];
  for (const commandLine of [...allowed, ...refused])
    if ((await cockpit.call('rule.test', { commandLine, cwd, agent: 'claude' })).decision === 'allow')
      passed.push(commandLine);
  expect(passed).toEqual(allowed);

  const session = await cockpit.start('practice');
  const paths = ['Lib\\a.txt', 'C:/my project/Lib/a.txt', '/C:/my project/Lib/a.txt', '/c/my project/Lib/a.txt'];
  expect(await cockpit.call('session.find-files', { session, paths })).toEqual(
    paths.map(() => inProject('Lib\\a.txt')),
  );
  await cockpit.call('session.stop', { session });
});

test('a check runs through a shim on the PATH, and never from the project’s folder', async () => {
  const cockpit = await openCockpit();
  writeFiles(windows.here(windows.tools), { 'healthy.cmd': '@echo %1> checked\r\n' });
  writeFiles(windows.here(windows.project), { 'healthy.cmd': '@exit /b 1\r\n', 'planted.cmd': '@exit /b 0\r\n' });
  await cockpit.call('profile.add', { name: 'checked', agent: 'practice', check: ['healthy', 'a b'] });
  await cockpit.call('profile.add', { name: 'planted', agent: 'practice', check: ['planted'] });
  await cockpit.call('session.stop', { session: await cockpit.start('checked') });
  expect(contentOf('checked')).toContain('a b');
  await expect(cockpit.start('planted')).rejects.toThrow('ENOENT');
});

test('a session outlives the app’s folder, and its waiting hook leaves with its parent', async () => {
  const first = await openCockpit(windows.install('C:\\app'));
  const session = await first.start('practice', 'echo never');
  await first.pending();
  const { evidence } = await first.call('session.verify', { session });
  expect(evidence).toContainEqual({ holds: null, text: expect.stringContaining('keyboard') });
  await first.kill();

  const running = (word: string) =>
    windows.evaluate(`
      import { windowsProcesses as system } from './main/platform/windows-processes';
      const found = [];
      for (const each of await system.query())
        if (each && (await system.argumentsOf(each.pid)).join(' ').includes(${JSON.stringify(word)})) found.push(each.pid);
      console.log(JSON.stringify(found))`);
  expect(await running('C:\\app')).toEqual([]);
  rmSync(windows.here('C:\\app'), { recursive: true });
  expect(await running('hook.mjs')).toHaveLength(1);
  const [shell] = await running('wheelhouse.cmd hook');
  await windows.node('-e', `process.kill(${shell})`).ended;
  await expect.poll(() => running('hook.mjs')).toEqual([]);

  const cockpit = await openCockpit();
  await cockpit.until(session, { process: 'live', identity: { outcome: 'verified' } });
  expect(await cockpit.call('session.stop', { session })).toMatchObject({ process: 'exited' });
});

test('a lock file that Codex has left behind blocks a resume only while it is open', async () => {
  const answers = await windows.evaluate(`
    import { open } from 'node:fs/promises';
    import { flockHolders } from './main/platform/lock-files';
    const file = await open('C:/tools/thread.lock', 'w');
    const whileOpen = await flockHolders('C:/tools/thread.lock');
    await file.close();
    console.log(JSON.stringify([whileOpen, await flockHolders('C:/tools/thread.lock')]))`);
  expect(answers).toEqual([{ reason: expect.stringContaining('thread.lock') }, []]);
});
