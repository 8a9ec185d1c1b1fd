import type { ReactElement, ReactNode } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { oneLine, revealInvisible } from '../../../shared/lib/text';
import { useIsLimited, useReplica } from '../../data';
import { Branch, HostLabel, useAgent } from '../../entities';
import { showSession } from '../stage/store';

interface Props {
  session: Session;
  subagent?: string | null;
  /** How long it has waited. */
  time: ReactNode;
  children?: ReactNode;
}

/** Who it is from, and where they work. */
export function CardHeader({ session, subagent, time, children }: Props): ReactElement {
  const label = useAgent(session.agent, session.host)?.label ?? session.agent;
  const workspace = useReplica(({ workspaces }) => workspaces[session.workspaceId ?? '']);
  const limited = useIsLimited();
  const who = subagent
    ? `${revealInvisible(oneLine(subagent, 100))} subagent`
    : !session.title.startsWith(label) && label;
  return (
    <header>
      <div className="card-header">
        {children}
        <button
          className="card-session truncate"
          title={limited ? undefined : 'Show the session'}
          disabled={limited}
          onClick={() => showSession(session.id)}
        >
          {session.title}
        </button>
        <HostLabel host={session.host} />
        {time}
      </div>
      <div className="card-origin">
        <span className="truncate">{[who, workspace?.name].filter(Boolean).join(' · ')}</span>
        <Branch name={session.worktree?.branch ?? workspace?.branch ?? null} />
      </div>
    </header>
  );
}
