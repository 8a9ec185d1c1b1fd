import type { ReactElement } from 'react';
import { useReplica } from '../../data';
import { BareSelect } from '../../ui';

interface Props {
  host: string | undefined;
  onChange: (host: string | undefined) => void;
}

/** Shows nothing until there is a host. */
export function HostChoice({ host, onChange }: Props): ReactElement | null {
  const names = Object.keys(useReplica(({ hosts }) => hosts));
  if (names.length === 0) return null;
  return (
    <BareSelect
      label="Machine"
      className="host-choice"
      value={host ?? ''}
      choices={[['', 'This machine'], ...names.map((name): [string, string] => [name, name])]}
      onChange={(name) => onChange(name || undefined)}
    />
  );
}
