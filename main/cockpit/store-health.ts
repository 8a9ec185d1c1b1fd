import { statfsSync } from 'node:fs';
import type { CommandName } from '../../shared/commands';
import { CockpitError } from '../../shared/errors';
import type { StoreHealth } from '../api/dispatcher';
import { isDamage, markDamaged } from '../store/damage';
import type { DataFolder } from '../system/data-folder';

/** What is under way must still be able to record how it ends. */
const RESERVED_BYTES = 32 * 1024 * 1024;

/** These store nothing, only report, or are how the operator makes room. */
const EVEN_WHEN_FULL = /^(terminal\.|hook\.|session\.(type|stop|delete)|job\.kill|worktree\.remove)/;

export function storeHealth({ home, database }: DataFolder, readOnly: string | null): StoreHealth {
  const full = (outcome: string): CockpitError =>
    new CockpitError('DISK_FULL', `The disk that holds ${home} is full, so ${outcome}. Free 32 MB, then try again.`);
  return {
    checkWritable(name: CommandName): void {
      if (readOnly) throw new CockpitError('STORE_READ_ONLY', readOnly);
      if (EVEN_WHEN_FULL.test(name)) return;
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
