import { statfsSync } from 'node:fs';
import type { Command } from '../../shared/commands/define';
import { CockpitError } from '../../shared/errors';
import type { StoreHealth } from '../api/dispatcher';
import { isDamage, markDamaged } from '../store/damage';
import type { DataFolder } from '../system/data-folder';

/** What is under way must still be able to record how it ends. */
const RESERVED_BYTES = 32 * 1024 * 1024;

export const isDiskFull = (error: unknown): boolean =>
  ['SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', 'ENOSPC'].includes(String((error as { code?: unknown } | null)?.code));

export const diskFull = ({ home }: DataFolder, outcome: string): CockpitError =>
  new CockpitError('DISK_FULL', `The disk that holds ${home} is full, so ${outcome}. Free 32 MB, then try again.`);

function isNearlyFull({ home }: DataFolder): boolean {
  const { bavail, bsize } = statfsSync(home);
  return bavail * bsize < RESERVED_BYTES;
}

export const diskWarning = (folder: DataFolder): string | null =>
  isNearlyFull(folder)
    ? `The disk that holds ${folder.home} is full. Changes are refused and ACP agents may be held until 32 MB is free.`
    : null;

export function storeHealth(folder: DataFolder, readOnly: string | null): StoreHealth {
  const { database } = folder;
  return {
    checkWritable({ evenWhenFull }: Command): void {
      if (readOnly) throw new CockpitError('STORE_READ_ONLY', readOnly);
      if (!evenWhenFull && isNearlyFull(folder)) throw diskFull(folder, 'nothing was done');
    },
    explain(error: unknown): unknown {
      if (isDiskFull(error)) return diskFull(folder, 'this could not be recorded');
      if (!isDamage(error)) return error;
      markDamaged(database);
      const advice = 'Restart Wheelhouse: it keeps that file aside, and finds the running sessions again.';
      return new CockpitError('STORE_DAMAGED', `${database} is damaged. ${advice}`);
    },
  };
}
