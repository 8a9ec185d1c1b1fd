import { statfsSync } from 'node:fs';
import type { Command } from '../../shared/commands/define';
import { CockpitError } from '../../shared/errors';
import type { StoreHealth } from '../api/dispatcher';
import { isDamage, markDamaged } from '../store/damage';
import type { DataFolder } from '../system/data-folder';

/** What is under way must still be able to record how it ends. */
const RESERVED_BYTES = 32 * 1024 * 1024;

export function storeHealth({ home, database }: DataFolder, readOnly: string | null): StoreHealth {
  const full = (outcome: string): CockpitError =>
    new CockpitError('DISK_FULL', `The disk that holds ${home} is full, so ${outcome}. Free 32 MB, then try again.`);
  return {
    checkWritable({ evenWhenFull }: Command): void {
      if (readOnly) throw new CockpitError('STORE_READ_ONLY', readOnly);
      if (evenWhenFull) return;
      const { bavail, bsize } = statfsSync(home);
      if (bavail * bsize < RESERVED_BYTES) throw full('nothing was done');
    },
    explain(error: unknown): unknown {
      if (['SQLITE_FULL', 'ENOSPC'].includes(String((error as { code?: unknown } | null)?.code)))
        return full('this could not be recorded');
      if (!isDamage(error)) return error;
      markDamaged(database);
      const advice = 'Restart Wheelhouse: it keeps that file aside, and finds the running sessions again.';
      return new CockpitError('STORE_DAMAGED', `${database} is damaged. ${advice}`);
    },
  };
}
