import { execFile, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { PIPE_BANNER } from '../../shared/contract/limits';
import { testSandbox } from '../support/cockpit';
import { readIfThere, ROOT } from '../support/sandbox';
import { bash } from '../support/scripted-model';

const scratch = mkdtempSync(join(tmpdir(), 'wh-install-'));
const clone = join(scratch, 'clone');

// As from a user's shell: without what `npm run` adds, our own tools on the PATH above all.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|ELECTRON_|NODE_ENV)/.test(name))),
  PATH: process.env.PATH!.replace(/[^:]*(node_modules\/\.bin|node-gyp-bin):/g, ''),
};
const run = (program: string, args: string[], cwd = scratch) => promisify(execFile)(program, args, { cwd, env });

let packing: Promise<unknown> | undefined;
const pack = () => (packing ??= run('npm', ['pack'], clone)).then(() => join(clone, `wheelhouse-${version}.tgz`));

beforeAll(() => run('git', ['clone', '--quiet', ROOT, clone]));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function install(name: string, ...args: string[]) {
  await run('npm', ['install', '--global', '--prefix', join(scratch, name), ...args]);
  const program = join(scratch, name, 'bin/wheelhouse');
  const sandbox = await testSandbox();
  const options = { cwd: sandbox.home, env: { ...sandbox.env, PATH: `${sandbox.home}/tools:${sandbox.env.PATH}` } };
  const cli = (...words: string[]) =>
    new Promise<string>((resolve) =>
      execFile(program, ['--json', ...words], options, (_error, stdout) => resolve(stdout)),
    ).then(JSON.parse);
  return { program, sandbox, options, cli };
}

async function doTheMainJob({ program, sandbox, options, cli }: Awaited<ReturnType<typeof install>>) {
  // With no cockpit running, `pipe` starts `serve`.
  const pipe = spawn(program, ['pipe'], options);
  onTestFinished(() => void pipe.kill());
  let heard = '';
  pipe.stdout.on('data', (chunk) => (heard += chunk));
  await expect.poll(() => heard).toContain(PIPE_BANNER);
  pipe.stdin.write(`${JSON.stringify({ type: 'call', id: 1, name: 'status', input: {} })}\n`);
  await expect.poll(() => heard).toContain(`"home":"${sandbox.data}"`);

  const page = await fetch((await cli('status')).url);
  expect(await page.text()).toContain('<title>Wheelhouse');

  const project = sandbox.folder();
  sandbox.model.script('make the marker', [bash('echo ran >> marker.txt')], ['The marker is made.']);
  await cli('session', 'new', '--agent', 'claude', '--cwd', project, '--mode', 'ask', '--prompt', 'make the marker');
  await expect.poll(() => cli('approval', 'list')).toHaveLength(1);
  expect(readIfThere(project, 'marker.txt')).toBeNull();
  const [{ id, fingerprint }] = await cli('approval', 'list');
  await cli('approval', 'allow', id, '--fingerprint', fingerprint);
  await expect.poll(() => readIfThere(project, 'marker.txt')).toBe('ran\n');
  expect(await cli('doctor')).toMatchObject({ ok: true });
}

test('the packed tarball gives a wheelhouse that does the main job', async () => {
  await doTheMainJob(await install('tarball', await pack()));
});

test('so does a git URL', async () => {
  await doTheMainJob(await install('git', `git+${pathToFileURL(clone)}`));
});

test('when npm ran no scripts, serve names the command that makes up for them', async () => {
  const installed = await install('no-scripts', '--ignore-scripts', await pack());
  const { error } = await installed.cli('serve');
  expect(error.code).toBe('NOT_BUILT');
  await run('sh', ['-c', error.message.split('Run: ')[1]]);
  await doTheMainJob(installed);
});
