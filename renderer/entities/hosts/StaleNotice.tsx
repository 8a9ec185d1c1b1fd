import { ServerOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, dateAndTime } from '../../ui';
import { openConnect } from './ConnectDialog';
import { useHost } from './state';

/** `effect` says what that means in the place where it shows. */
export function StaleNotice({ host: name, effect }: { host: string | undefined; effect: string }): ReactElement | null {
  const host = useHost(name);
  if (!host || host.staleSince === null) return null;

  return (
    <div className="notice stale-notice" role="status">
      <ServerOff />
      <span>
        <strong>{host.name} is not connected.</strong> Last heard {dateAndTime(host.staleSince)}. {effect}
      </span>
      <Button run={() => openConnect(host.name)}>Connect…</Button>
    </div>
  );
}
