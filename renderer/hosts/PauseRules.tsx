import { useCallback, useState, type ReactElement } from 'react';
import { cockpit } from '../cockpit/connection';
import { Switch } from '../ui/Switch';
import { attempt } from '../ui/Toasts';
import { useLoaded } from '../ui/use-loaded';

/** Shows only while the host answers. */
export function PauseRules({ host }: { host: string }): ReactElement | null {
  const [changed, setChanged] = useState<boolean>();
  const loaded = useLoaded(useCallback(() => cockpit.at(host).call('preferences.show', {}), [host]));
  if (!loaded || 'error' in loaded) return null;
  const change = async (pause: boolean): Promise<void> =>
    setChanged((await cockpit.at(host).call(pause ? 'rule.pause' : 'rule.resume', {})).paused);
  return (
    <Switch
      label={`Pause all rules on ${host}`}
      on={changed ?? loaded.value.rulesPaused}
      onChange={(pause) => attempt(() => change(pause))}
    />
  );
}
