import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { addressOf } from '../../../shared/features/servers/feature';
import type { Session } from '../../../shared/features/sessions/model';
import { cockpit } from '../../data';
import { attempt, useIsPhone } from '../../ui';
import './servers.css';
import { usePorts } from './use-ports';

const MAX_LINKS = 4;

async function open(port: number, host: string | undefined): Promise<void> {
  const url = host ? (await cockpit.call('host.forward', { name: host, port })).url : addressOf(port);
  if (url) window.open(url, '_blank', 'noreferrer');
}

function Links({ session }: { session: Session }): ReactNode {
  const { host } = session;
  return usePorts(session)
    .slice(0, MAX_LINKS)
    .map((port) => (
      <button
        key={port}
        role="link"
        className="chip port-link"
        aria-label={`Open port ${port}`}
        title={host ? `Forward port ${port} of ${host}, and open it` : `Open ${addressOf(port)}`}
        onClick={() => attempt(() => open(port, host))}
      >
        <Globe />
        {port}
      </button>
    ));
}

/** A phone's localhost is not the cockpit's. */
export function PortLinks({ session }: { session: Session }): ReactNode {
  return !useIsPhone() && session.process === 'live' && <Links key={session.id} session={session} />;
}
