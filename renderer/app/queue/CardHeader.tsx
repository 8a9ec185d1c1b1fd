import type { ReactElement, ReactNode } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import { useIsLimited } from '../../data';
import { HostLabel, useAgent } from '../../entities';
import { WaitingTime } from '../../ui';
import { showPanel } from '../stage/store';

interface Props {
  session: Session;
  subagent?: string | null;
  /** Null once it no longer waits. */
  since: number | null;
  children?: ReactNode;
}

/** Who asks, and for how long. */
export function CardHeader({ session, subagent, since, children }: Props): ReactElement {
  const label = useAgent(session.agent, session.host)?.label ?? session.agent;
  const limited = useIsLimited();
  return (
    <header className="card-header">
      {children}
      <button
        className="card-session truncate"
        title={limited ? undefined : `Show its ${session.shows}`}
        disabled={limited}
        onClick={() => showPanel(session.id)}
      >
        {session.title}
      </button>
      <HostLabel host={session.host} />
      <span className="muted truncate">
        {subagent
          ? `${revealInvisible(oneLine(subagent, 100))} subagent`
          : session.title.startsWith(label)
            ? ''
            : label}
      </span>
      {since !== null && <WaitingTime since={since} />}
    </header>
  );
}
