import { appendFileSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { redact } from './redact';

const MAX_BYTES = 5 * 1024 * 1024;
const KEPT_MS = 14 * 24 * 60 * 60_000;
const KEPT_FILES = 40;

/** Begins a new file each day and at 5 MB. Hooks append to the same path, so it is not held open. */
function rotate(path: string, now = new Date()): void {
  const current = statSync(path, { throwIfNoEntry: false });
  if (current && current.size < MAX_BYTES && current.mtime.toDateString() === now.toDateString()) return;
  if (current) renameSync(path, `${path}.${current.mtime.toISOString().replace(/\W/g, '')}`);
  deleteOld(path, now);
}

function deleteOld(path: string, now: Date): void {
  const earlier = readdirSync(dirname(path)).filter((name) => name.startsWith(`${basename(path)}.`));
  for (const [index, name] of earlier.sort().reverse().entries()) {
    const file = join(dirname(path), name);
    if (index >= KEPT_FILES || now.getTime() - statSync(file).mtimeMs > KEPT_MS) rmSync(file);
  }
}

export function appendToLog(path: string, line: string): void {
  try {
    rotate(path);
    appendFileSync(path, redact(line), { mode: 0o600 });
  } catch {
    // On a full disk there is nowhere left to say so, and it must not stop what was being logged.
  }
}
