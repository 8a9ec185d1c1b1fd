import type { MenuItemConstructorOptions } from 'electron';
import { ACTIONS, actionsIn, type ActionGroup, type ActionId } from '../../../shared/features/preferences/actions';
import { keyFor, ZOOM_KEYS, type ChosenKeys } from '../../../shared/features/preferences/shortcuts';
import { platform } from '../../platform/platform';

/** A line is drawn above each of these. */
const SECTION_STARTS: ActionId[] = ['resume-all', 'rules', 'queue', 'filter', 'next-panel', 'history', 'toggle-rail'];

function accelerator(key: string): string {
  const held = platform.desktop.hasCommandKey ? 'Cmd' : ZOOM_KEYS.includes(key) ? 'Ctrl' : 'Ctrl+Shift';
  return `${held}+${key === '+' ? 'Plus' : key}`;
}

/** One menu's worth of the window's actions, with the keys that they have now. */
export function actionItems(
  group: ActionGroup,
  chosen: ChosenKeys,
  run: (id: ActionId) => void,
): MenuItemConstructorOptions[] {
  return actionsIn(group).flatMap((id): MenuItemConstructorOptions[] => {
    const key = keyFor(id, chosen);
    const item = {
      id,
      label: ACTIONS[id].label,
      accelerator: key === null ? undefined : accelerator(key),
      // The page handles the key; the menu only names it.
      registerAccelerator: false,
      click: () => run(id),
    };
    return SECTION_STARTS.includes(id) ? [{ type: 'separator' }, item] : [item];
  });
}
