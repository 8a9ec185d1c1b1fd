import { statfsSync } from 'node:fs';

/** Room for running work to record its end. */
const RESERVED_BYTES = 32 * 1024 * 1024;

export const isDiskFull = (error: unknown): boolean =>
  ['SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', 'ENOSPC'].includes(String((error as { code?: unknown } | null)?.code));

export function isNearlyFull(folder: string): boolean {
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize < RESERVED_BYTES;
}

/** Null when there is room, or when that cannot be told. */
export function diskWarning(folder: string): string | null {
  try {
    return isNearlyFull(folder)
      ? `The disk that holds ${folder} has under 32 MB free. Until you make room, changes are refused and agents may stall.`
      : null;
  } catch {
    return null;
  }
}
