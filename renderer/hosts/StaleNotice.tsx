import { ServerOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { attempt } from '../ui/Toasts';
import { openConnect } from './dialogs';
import { useHost } from './state';

/** `effect` says what that means in the place where it shows. */
export function StaleNotice({ host: name, effect }: { host: string | undefined; effect: string }): ReactElement | null {
  const host = useHost(name);
  if (!host || host.staleSince === null) return null;
  const since = new Date(host.staleSince).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <div className="notice stale-notice" role="status">
      <ServerOff />
      <span>
        <strong>{host.name} is not connected.</strong> Last heard {since}. {effect}
      </span>
      <button type="button" className="button" onClick={() => attempt(() => openConnect(host.name))}>
        Connect…
      </button>
    </div>
  );
}
