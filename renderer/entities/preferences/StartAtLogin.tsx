import type { ReactElement } from 'react';
import { desktop, setPreferences, useReplica } from '../../data';
import { Switch } from '../../ui';

/** Schedules fire only while Wheelhouse runs. A browser cannot start it. */
export function StartAtLogin(): ReactElement | undefined {
  const on = useReplica((state) => state.preferences.startAtLogin);
  return (
    desktop && (
      <Switch
        label="Start Wheelhouse when I log in, so that schedules fire"
        on={on}
        onChange={(startAtLogin) => setPreferences({ startAtLogin })}
      />
    )
  );
}
