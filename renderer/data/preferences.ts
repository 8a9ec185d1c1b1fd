import type { ActionId } from '../../shared/features/preferences/actions';
import type { Preferences } from '../../shared/features/preferences/model';
import { keyFor, keyLabel } from '../../shared/features/preferences/shortcuts';
import { attempt, IS_MAC } from '../ui';
import { cockpit } from './connection';
import { useReplica, type Replica } from './replica';

export const setPreferences = (changes: Partial<Preferences>): void =>
  attempt(() => cockpit.call('preferences.set', changes));

const labelOf = (id: ActionId, { preferences }: Replica): string | undefined => {
  const key = keyFor(id, preferences.shortcuts);
  return key ? keyLabel(key, IS_MAC) : undefined;
};

/** Undefined for an action that has no key. */
export const shortcutLabel = (id: ActionId): string | undefined => labelOf(id, useReplica.getState());

export const useShortcutLabel = (id: ActionId): string | undefined => useReplica((state) => labelOf(id, state));
