import type { ChildProcess, IOType, SpawnOptions } from 'node:child_process';
import { closeSync, openSync, readdirSync } from 'node:fs';
import spawn from 'cross-spawn';
import { platform } from './platform';
import type { RunError, RunOptions } from './run';
import { Unsupported } from './unsupported';
// Chromium's other threads open more between our look and the fork.
const SPARE_DESCRIPTORS = process.versions.electron ? 64 : 0;

const outOfDescriptors = (): Error => Object.assign(new Error('Too many open files'), { code: 'EMFILE' });

/**
 * Starts a program that holds nothing of ours. Electron and node-pty leave descriptors open across exec, so each is
 * replaced with /dev/null. A child that held an Electron helper's channel would hide that helper's exit, and an ssh
 * that held the master of its own terminal would never be hung up on.
 */
export function startClean(
  program: string,
  args: string[],
  { stdio, ...options }: SpawnOptions & { stdio: (IOType | number)[] },
): ChildProcess {
  const { nullDevice } = platform.shell;
  const nowhere = nullDevice instanceof Unsupported ? null : openSync(nullDevice, 'r+');
  try {
    const count = nowhere === null ? 0 : Math.max(...readdirSync('/dev/fd').map(Number)) + SPARE_DESCRIPTORS;
    const child = spawn(program, args, { ...options, stdio: [...stdio, ...Array<number | null>(count).fill(nowhere)] });
    // With no descriptor to spare, Node gives a child without its pipes, and says why only later.
    if (child.stdio) return child;
    child.on('error', () => undefined);
    throw outOfDescriptors();
  } catch (error) {
    // The replacements need numbers that are past the limit.
    throw nowhere !== null && ['EINVAL', 'EBADF'].includes(String((error as RunError).code))
      ? outOfDescriptors()
      : error;
  } finally {
    if (nowhere !== null) closeSync(nowhere);
  }
}

/** Starts a program that may outlive the app, in a process session of its own. */
export function startDetached(program: string, args: string[], options: Pick<RunOptions, 'cwd' | 'env'>): ChildProcess {
  return startClean(program, args, { ...options, detached: true, stdio: ['ignore', 'ignore', 'ignore'] });
}
