import { throws } from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from './sandbox';

const BYTES = 64 * 1024 * 1024;

export const canMount = spawnSync('unshare', ['--mount', 'mount', '-t', 'tmpfs', 'tmpfs', '/mnt']).status === 0;

/** Puts the data folder on a disk of its own, and returns what takes that away. */
export function mountSmallDisk({ data, tmux }: Sandbox) {
  mkdirSync(data);
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${BYTES}`, 'tmpfs', data]);
  return () => {
    try {
      // First, since the server's socket and record go with the mount.
      tmux('kill-server');
    } finally {
      execFileSync('umount', ['--lazy', data]);
    }
  };
}

/** Returns what frees the space again. */
export function fillDisk({ data }: Sandbox) {
  const filler = join(data, 'filler');
  throws(() => writeFileSync(filler, Buffer.alloc(BYTES)), { code: 'ENOSPC' });
  return () => rmSync(filler);
}
