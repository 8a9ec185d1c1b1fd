import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { ROOT, type Sandbox } from './sandbox';

/** The commit of the last release, version 0.1.0. */
const RELEASE = 'a5c2c25';
// Within node_modules, so that it finds this checkout's packages. `@xterm/addon-serialize` is there for it alone.
const CACHE = join(ROOT, 'node_modules/.cache');
const run = promisify(execFile);

/** False in a shallow clone or an unpacked archive. */
export const HAS_RELEASE = spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`], { cwd: ROOT }).status === 0;

/** Builds the release from git's history, once and without its window, and gives its `wheelhouse`. */
async function buildRelease() {
  const built = join(CACHE, `wheelhouse-${RELEASE}`);
  if (!existsSync(built)) {
    mkdirSync(CACHE, { recursive: true });
    const cwd = mkdtempSync(`${built}-`);
    onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
    const parts = ['assets', 'main', 'preload', 'scripts', 'shared', 'package.json'];
    await run('git', ['archive', `--output=${join(cwd, 'source.tar')}`, RELEASE, ...parts], { cwd: ROOT });
    await run('tar', ['-xf', 'source.tar'], { cwd });
    mkdirSync(join(cwd, 'renderer'));
    writeFileSync(join(cwd, 'renderer/index.html'), '<!doctype html>');
    await run(process.execPath, ['scripts/build.mjs', '--no-native-modules'], { cwd });
    renameSync(cwd, built);
  }
  return join(built, 'dist/main/cli.js');
}

/** Starts the release's `wheelhouse serve`. It is driven by its own command line, since today's client expects more. */
export async function serveRelease({ env }: Sandbox) {
  const program = await buildRelease();
  const server = spawn(process.execPath, [program, 'serve', '--json'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  async function stop() {
    server.kill();
    await exited;
  }
  onTestFinished(stop);
  const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), exited]);
  if (!JSON.parse(line)?.url) throw new Error(`The release did not start: ${line}`);
  const cli = async (...args: string[]) =>
    JSON.parse((await run(process.execPath, [program, '--json', ...args], { env })).stdout);
  return { cli, stop };
}
