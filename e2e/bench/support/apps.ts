import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import { connectToCockpit } from '../../../main/foundation/api/connect';
import { dataFolder } from '../../../main/foundation/files/data-folder';
import { desktopEnvironment, ELECTRON, ROOT_FLAGS } from '../../support/desktop';
import { ROOT, type Sandbox } from '../../support/sandbox';
import { attachToPage } from './devtools';

const FLOOR = join(ROOT, 'dist/floor');
export const PROMPT = '[$#] +$';

/** Runs in both pages. Times are on the wall clock, which the page, this process and the shell share. */
const PROBE = `
  if (location.href === 'about:blank') throw new Error('Not loaded yet');
  for (const type of ['keydown', 'pointerup'])
    addEventListener(type, (event) => (window.inputAt = performance.timeOrigin + event.timeStamp), true);
  window.untilDrawn = (pattern) => new Promise((resolve) => {
    const look = () => {
      const rows = [...(document.querySelector('.xterm-rows')?.children ?? [])];
      if (!new RegExp(pattern, 'm').test(rows.map((row) => row.textContent).join('\\n'))) return;
      changes.disconnect();
      // Rows change within a frame, and a task posted from there runs once that frame is painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve({ at: performance.timeOrigin + performance.now(), inputAt: window.inputAt });
      port2.postMessage(0);
    };
    const changes = new MutationObserver(look);
    changes.observe(document, { childList: true, subtree: true });
    look();
  });`;

export const now = () => performance.timeOrigin + performance.now();

async function launch(entry: string, env: Record<string, string>) {
  const startedAt = now();
  const child = spawn(ELECTRON!, [entry, ...ROOT_FLAGS, '--remote-debugging-pipe'], {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  const exited = once(child, 'exit');
  onTestFinished(() => void child.kill('SIGKILL'));
  const send = await attachToPage(child);

  async function evaluate(expression: string) {
    const { result, exceptionDetails } = await send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }
  const untilDrawn = (pattern: string): Promise<{ at: number; inputAt: number }> =>
    evaluate(`untilDrawn(${JSON.stringify(pattern)})`);

  async function press(key: string, { control = false } = {}) {
    const text = control ? undefined : key === 'Enter' ? '\r' : key;
    const windowsVirtualKeyCode = key === 'Enter' ? 13 : key.toUpperCase().charCodeAt(0);
    const event = { key, windowsVirtualKeyCode, modifiers: control ? 2 : 0 };
    await send('Input.dispatchKeyEvent', { type: 'keyDown', text, ...event });
    await send('Input.dispatchKeyEvent', { type: 'keyUp', ...event });
  }

  async function click(selector: string) {
    const { x, y } = await evaluate(`{
      const element = document.querySelector(${JSON.stringify(selector)});
      element.scrollIntoView({ block: 'nearest' });
      const { x, y, width, height } = element.getBoundingClientRect();
      ({ x: x + width / 2, y: y + height / 2 });
    }`);
    await send('Input.dispatchMouseEvent', { type: 'mouseMoved', x, y });
    await evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done, 50 + Math.random() * 17)))');
    for (const type of ['mousePressed', 'mouseReleased'])
      await send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
  }

  /** From an input until the pattern is drawn. */
  async function time(input: () => Promise<unknown>, pattern: string) {
    const [{ at, inputAt }] = await Promise.all([untilDrawn(pattern), input()]);
    return at - inputAt;
  }

  // The first document is replaced by the app's own.
  while (!(await evaluate(`${PROBE}; true`).catch(() => false))) await new Promise((again) => setTimeout(again, 10));
  await untilDrawn(PROMPT);
  const [{ at: tookKeysAt }] = await Promise.all([untilDrawn('[$#] z *$'), press('z')]);
  await time(() => press('u', { control: true }), PROMPT);

  return {
    pid: child.pid!,
    launchMs: tookKeysAt - startedAt,
    send,
    evaluate,
    untilDrawn,
    press,
    click,
    time,
    type: (text: string) => send('Input.insertText', { text }),
    async quit() {
      child.kill('SIGTERM');
      await exited;
    },
  };
}

export type App = Awaited<ReturnType<typeof launch>>;

async function buildFloor() {
  const source = join(ROOT, 'e2e/bench/floor');
  const shared = { absWorkingDir: source, outdir: FLOOR, bundle: true, minify: true };
  const forNode = { platform: 'node' as const, external: ['electron', 'node-pty'], outExtension: { '.js': '.cjs' } };
  await build({ ...shared, ...forNode, entryPoints: ['main.ts', 'preload.ts'] });
  await build({ ...shared, entryPoints: ['page.ts'], loader: { '.woff2': 'file' } });
  cpSync(join(source, 'index.html'), join(FLOOR, 'index.html'));
}

/** Ways to start the product and the floor, each showing a shell of one size. The product's is on the stage already. */
export async function contenders(sandbox: Sandbox, project: string, shown: string) {
  await buildFloor();
  const env = desktopEnvironment(sandbox);
  async function product() {
    const app = await launch(ROOT, env);
    await app.evaluate('wheelhouse.whenStarted()');
    const { client } = await connectToCockpit(dataFolder(env));
    return { ...app, call: client.call.bind(client) };
  }
  // Each starts once unmeasured, which fills its caches and tells the size.
  const first = await product();
  const { pane } = await first.call('session.show', { session: shown });
  const size = sandbox.tmux('display', '-p', '-t', pane!.id, '#{pane_width}x#{pane_height}');
  await first.quit();
  const floor = () => launch(join(FLOOR, 'main.cjs'), { ...env, FLOOR_SIZE: size, FLOOR_FOLDER: project });
  await (await floor()).quit();

  const alternate = <Result>(rounds: number, measure: (app: App, side: Side) => Promise<Result>) =>
    inTurn<Side, App, Result>(rounds, { product, floor }, measure);
  return { product, floor, alternate, size };
}

type Side = 'product' | 'floor';

/** Runs one measurement in a fresh start of each side, turn about. */
export async function inTurn<Name extends string, Started extends App, Result>(
  rounds: number,
  sides: Record<Name, () => Promise<Started>>,
  measure: (app: Started, side: Name) => Promise<Result>,
) {
  const names = Object.keys(sides) as Name[];
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let round = 0; round < rounds; round++) {
    for (const turn of names.keys()) {
      const side = names[(round + turn) % names.length];
      const app = await sides[side]();
      results[side].push(await measure(app, side));
      await app.quit();
    }
  }
  return results;
}
