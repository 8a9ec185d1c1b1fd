import type { ReactElement } from 'react';
import { cockpit, useCommand } from '../../data';
import { attempt, Switch } from '../../ui';

/** Shows only while the host answers. */
export function PauseRules({ host }: { host: string }): ReactElement | null {
  const { data, isError, refetch } = useCommand('preferences.show', {}, { host });
  if (!data || isError) return null;
  const change = (pause: boolean): Promise<unknown> =>
    cockpit
      .at(host)
      .call(pause ? 'rule.pause' : 'rule.resume', {})
      .then(() => refetch());
  return (
    <Switch
      label={`Pause all rules on ${host}`}
      on={data.rulesPaused}
      onChange={(pause) => attempt(() => change(pause))}
    />
  );
}
