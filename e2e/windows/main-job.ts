import { writeFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readIfThere } from '../support/sandbox';
import { write } from '../support/scripted-model';
import { createWindows, NODE, type Windows } from './wine';

let windows: Windows;
beforeAll(async () => void (windows = await createWindows()));
afterAll(() => windows.dispose());

async function openCockpit() {
  const cockpit = await windows.serve();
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
