import { Server, ServerOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { useIsStale } from './state';
import './hosts.css';

export function HostLabel({ host }: { host: string | undefined }): ReactElement | null {
  const stale = useIsStale(host);
  if (host === undefined) return null;
  return (
    <span className="chip host-label" data-stale={stale} title={`On ${host}${stale ? ', which is not connected' : ''}`}>
      {stale ? <ServerOff /> : <Server />}
      <span className="truncate">{host}</span>
    </span>
  );
}
