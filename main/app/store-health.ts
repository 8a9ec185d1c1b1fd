import type { Command } from '../../shared/contract/command';
import { CockpitError } from '../../shared/protocol/errors';
import type { StoreHealth } from '../foundation/api/dispatcher';
import type { DataFolder } from '../foundation/files/data-folder';
import { isDiskFull, isNearlyFull } from '../foundation/files/disk';
import { isDamage, markDamaged } from '../foundation/store/damage';

export const diskFull = ({ home }: DataFolder, outcome: string): CockpitError =>
  new CockpitError('DISK_FULL', `The disk that holds ${home} is full, so ${outcome}. Free 32 MB, then try again.`);

export function storeHealth(folder: DataFolder, readOnly: string | null): StoreHealth {
  const { home, database } = folder;
  return {
    checkWritable({ evenWhenFull }: Command): void {
      if (readOnly) throw new CockpitError('STORE_READ_ONLY', readOnly);
      if (!evenWhenFull && isNearlyFull(home)) throw diskFull(folder, 'nothing was done');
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
