import { ACTIONS, type ActionId } from '../../../shared/features/preferences/actions';
import { shortcutLabel } from '../../data';
import { attempt, type Action } from '../../ui';
import { lookUp, registry } from './registry';

export function globalAction(id: ActionId): Action {
  const { icon, run, keywords } = lookUp(registry().actions, id);
  return { label: ACTIONS[id].label, shortcut: shortcutLabel(id), icon, run, keywords };
}

/** Runs a global action, whichever feature has it. */
export const runAction = (id: ActionId): void => attempt(globalAction(id).run);
