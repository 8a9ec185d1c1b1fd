import type { ChildProcess } from 'node:child_process';
import { closeSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import * as pty from 'node-pty';
import { platform } from '../../platform/platform';
import { shellQuote, type Environment } from '../../platform/run';
import { startClean } from '../../platform/start';
import { Unsupported } from '../../platform/unsupported';

export interface Destination {
  name: string;
  /** The path of `wheelhouse` there; null to find it on the PATH. */
  program: string | null;
  /** The name is that of a WSL distribution, which wsl.exe reaches in place of ssh. */
  wsl: boolean;
}

export interface Ssh {
  process: ChildProcess;
  /** Types into its terminal. */
  type(keys: string): void;
  end(): void;
}

/** node-pty's public functions either start a program on the terminal or read from both of its ends. */
interface NativePty {
  open(cols: number, rows: number): { master: number; slave: number; pty: string };
}

// The first terminal that a session's leader opens becomes its controlling one, which is where ssh asks.
const WITH_TERMINAL = ': <>"$0"; exec "$@"';

export function remoteCommand({ program }: Destination, ...words: string[]): string[] {
  const [, home = '', path = ''] = /^(~\/)?(.*)$/.exec(program ?? '') ?? [];
  return [program === null ? 'wheelhouse' : home + shellQuote(path), ...words];
}

function sshArguments(destination: Destination, settings: string[]): string[] {
  // A config made for logging in may ask for a terminal or a command of its own, or forward ports that are taken.
  // The first value that ssh is given for a setting holds.
  const options = [...settings, 'RemoteCommand=none', 'ClearAllForwardings=yes'].flatMap((each) => ['-o', each]);
  return ['-T', ...options, '--', destination.name, ...remoteCommand(destination, 'pipe')];
}

/** Forwards a port of the host's loopback to one of ours. Its idle `pipe` ends it when we close its input, or die. */
export function startForward(destination: Destination, env: Environment, local: number, remote: number): ChildProcess {
  const settings = ['BatchMode=yes', 'ClearAllForwardings=no', 'ExitOnForwardFailure=no', 'ServerAliveInterval=15'];
  const args = ['-L', `127.0.0.1:${local}:localhost:${remote}`, ...sshArguments(destination, settings)];
  return startClean('ssh', args, { env, stdio: ['pipe', 'pipe', 'pipe'], windowsHide: true });
}

/** Runs `wheelhouse pipe` on a host. The protocol goes over pipes, and ssh's own questions to a terminal beside them. */
export function startSsh(destination: Destination, env: Environment, onTerminal: (text: string) => void): Ssh {
  const stdio = ['pipe', 'pipe', 'pipe'] as const;
  const { posix: sh } = platform.shell;
  if (sh instanceof Unsupported) {
    const args = sshArguments(destination, ['BatchMode=yes']);
    const child = startClean('ssh', args, { env, stdio: [...stdio], windowsHide: true });
    return { process: child, type: () => undefined, end: () => void child.kill() };
  }

  const { master, slave, pty: path } = (pty as unknown as { native: NativePty }).native.open(80, 24);
  const args = ['-c', WITH_TERMINAL, path, 'ssh', ...sshArguments(destination, [])];
  const child = startClean(sh, args, { env, stdio: [...stdio], detached: true });
  const terminal = new ReadStream(master).setEncoding('utf8');
  terminal.on('data', onTerminal).on('error', () => undefined);
  void new Promise((ended) => child.once('exit', ended).once('error', ended)).then(() => {
    terminal.destroy();
    closeSync(slave);
  });
  return {
    process: child,
    type: (keys) => void (terminal.destroyed || writeSync(master, keys)),
    end() {
      child.kill();
      // ssh misses a signal that comes just as it asks something, and would wait for the answer for ever.
      terminal.destroy();
    },
  };
}
