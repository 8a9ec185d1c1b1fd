import { createElement, memo, type ReactElement } from 'react';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import { dragsPanel, sessionActions, showSession, Slot, usePresence } from '../../app';
import { agentIcon, StateIcon, useAgent, useIsParked } from '../../entities';
import { MenuButton, RightClickMenu, rowKeyLabel, TimeAgo } from '../../ui';
import { renameSession } from './actions';

interface Props {
  session: Session;
  /** Its number key while those show, or else 0. */
  number: number;
}

export const SessionRow = memo(function SessionRow({ session, number }: Props): ReactElement {
  const { id, title, reason, waitingSince, unread } = session;
  const label = useAgent(session.agent, session.host)?.label ?? session.agent;
  const presence = usePresence(id);
  const { kind, word } = stateOf(session);
  const isParked = useIsParked(session);
  // Only these rows are not listed under their host.
  const isApart = session.host !== undefined && (session.archivedAt !== null || session.workspaceId === null);
  const detail =
    (isParked && 'A request is parked') ||
    session.dialog ||
    (kind !== 'ended' && session.endKind !== 'failed' && reason) ||
    session.failure?.text ||
    session.latest ||
    [session.role, session.worktree?.branch].filter(Boolean).join(' · ') ||
    label;

  return (
    <RightClickMenu actions={() => sessionActions(session)}>
      <div
        className="rail-row session-row"
        data-shown={presence !== 'hidden'}
        data-ended={!isRunning(session)}
        data-unread={unread}
      >
        <button
          className="rail-target"
          aria-current={presence === 'focused'}
          {...dragsPanel(id)}
          title={[...new Set([title, label, session.worktree?.branch, reason, detail])].filter(Boolean).join('\n')}
          onClick={(event) => showSession(id, undefined, { beside: event.metaKey || event.ctrlKey || event.altKey })}
          onDoubleClick={() => void renameSession(session)}
        >
          <StateIcon session={session} />
          <span className="session-title truncate">{title}</span>
          <span className="session-time">
            {unread && <span className="unread-mark" role="img" aria-label="Unread" />}
            <TimeAgo at={waitingSince ?? session.lastActivityAt} />
          </span>
          {number > 0 && <kbd className="session-key">{rowKeyLabel(number)}</kbd>}
          {createElement(agentIcon(session.agent), { className: 'session-agent', role: 'img', 'aria-label': label })}
          <span className="session-detail truncate">
            <span className={`state-${kind}`}>{word}</span> · {isApart && `${session.host} · `}
            {detail}
          </span>
          {session.worktree && <Slot name="session.worktree" session={session} />}
        </button>
        <div className="rail-buttons">
          <MenuButton label={`Actions for ${title}`} actions={() => sessionActions(session)} />
        </div>
      </div>
    </RightClickMenu>
  );
});
