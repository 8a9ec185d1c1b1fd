import type { ReactElement } from 'react';
import { HistoryFilter } from '../../../shared/features/approvals/history';
import { isDevice, useCommand } from '../../data';
import { BareSelect } from '../../ui';

const OUTCOMES: Record<NonNullable<HistoryFilter['outcome']>, string> = {
  allowed: 'Allowed',
  denied: 'Denied',
  waiting: 'Waiting',
  unconfirmed: 'Unconfirmed',
  withdrawn: 'Withdrawn',
};
const DECIDERS: Record<NonNullable<HistoryFilter['by']>, string> = {
  operator: 'By you',
  rule: 'By a rule',
  terminal: 'In the terminal',
  device: 'On any paired device',
  integration: 'By an integration',
};
const ON_DEVICE = 'on ';

interface Props {
  filter: HistoryFilter;
  onChange: (filter: HistoryFilter) => void;
}

export function HistoryFilters({ filter, onChange }: Props): ReactElement {
  const { outcome, by, device } = filter;
  const { data: devices = [] } = useCommand('device.list', {}, { enabled: !isDevice() });
  const names = [...new Set(devices.map(({ name }) => name))];
  const decider = (value: string): HistoryFilter =>
    value.startsWith(ON_DEVICE)
      ? { device: value.slice(ON_DEVICE.length) }
      : HistoryFilter.parse({ by: value || undefined });
  return (
    <>
      <BareSelect
        label="Outcome"
        className="history-filter"
        value={outcome ?? ''}
        choices={[['', 'Any outcome'], ...Object.entries(OUTCOMES)]}
        onChange={(value) => onChange({ by, device, ...HistoryFilter.parse({ outcome: value || undefined }) })}
      />
      <BareSelect
        label="Decided by"
        className="history-filter"
        value={device === undefined ? (by ?? '') : ON_DEVICE + device}
        choices={[
          ['', 'By anyone'],
          ...Object.entries(DECIDERS),
          ...names.map((name): [string, string] => [ON_DEVICE + name, `On ${name}`]),
        ]}
        onChange={(value) => onChange({ outcome, ...decider(value) })}
      />
    </>
  );
}
