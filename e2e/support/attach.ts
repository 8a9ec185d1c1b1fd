import { spawn, type IPtyForkOptions } from 'node-pty';
import { onTestFinished } from 'vitest';
import { CLI, type Sandbox } from './sandbox';

/** Runs `wheelhouse session attach` in a terminal of the operator's own, until the test ends. */
export function attachTo({ env }: Sandbox, session: string, options: IPtyForkOptions = {}) {
  const terminal = spawn(process.execPath, [CLI, 'session', 'attach', session], { env, ...options });
  onTestFinished(() => terminal.kill());
  let shown = '';
  terminal.onData((text) => (shown += text));
  return { terminal, shown: () => shown, exited: new Promise((resolve) => terminal.onExit(resolve)) };
}
