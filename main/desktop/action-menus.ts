import type { MenuItemConstructorOptions } from 'electron';
import { type ActionGroup, type ActionId, ACTIONS, actionsIn } from '../../shared/actions';
import { type ChosenKeys, keyFor, ZOOM_KEYS } from '../../shared/shortcuts';

/** A line is drawn above each of these. */
const SECTION_STARTS: ActionId[] = ['resume-all', 'rules', 'queue', 'filter', 'next-panel', 'history', 'maximise'];

function accelerator(key: string): string {
  const held = process.platform === 'darwin' ? 'Cmd' : ZOOM_KEYS.includes(key) ? 'Ctrl' : 'Ctrl+Shift';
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
