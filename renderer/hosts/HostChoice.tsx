import type { ReactElement } from 'react';
import { useHostNames } from './state';

interface Props {
  host: string | undefined;
  onChange: (host: string | undefined) => void;
}

/** Shows nothing until there is a host. */
export function HostChoice({ host, onChange }: Props): ReactElement | null {
  const names = useHostNames();
  if (names.length === 0) return null;
  return (
    <select
      className="input host-choice"
      aria-label="Machine"
      value={host ?? ''}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      <option value="">This machine</option>
      {names.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
