import { memo, type ReactElement } from 'react';
import { isRunning, type Session } from '../../shared/features/sessions/model';
import { stateOf } from '../../shared/features/sessions/state';
import { useAgent } from '../cockpit/store';
import { StateIcon } from '../sessions/StateIcon';
import { renameSession, sessionActions } from '../sessions/actions';
import { dragsSession } from '../stage/dragging';
import { focusedSessionId, showSession, useStage } from '../stage/store';
import { MenuButton, RightClickMenu } from '../ui/Menu';
import { TimeAgo, WaitingTime } from '../ui/time';

export const SessionRow = memo(function SessionRow({ session }: { session: Session }): ReactElement {
  const { id, title, reason, waitingSince, unread } = session;
  const agent = useAgent(session.agent, session.host);
  const onStage = useStage((stage) => focusedSessionId(stage) !== null && stage.layout.panels.includes(id));
  const focused = useStage((stage) => focusedSessionId(stage) === id);
  const { kind, word } = stateOf(session);
  // Elsewhere it is listed under its host.
  const isApart = session.host !== undefined && (session.archivedAt !== null || session.workspaceId === null);
  const detail =
    session.dialog ||
    (kind !== 'ended' && !reason?.startsWith('Exited') && reason) ||
    [agent?.label ?? session.agent, session.role].filter(Boolean).join(' · ');

  return (
    <RightClickMenu actions={() => sessionActions(session)}>
      <li className="rail-row session-row" data-shown={onStage} data-ended={!isRunning(session)} data-unread={unread}>
        <button
          className="rail-target"
          aria-current={focused}
          {...dragsSession(id)}
          title={[title, reason].filter(Boolean).join('\n')}
          onClick={(event) => showSession(id, { beside: event.metaKey || event.ctrlKey || event.altKey })}
          onDoubleClick={() => void renameSession(session)}
        >
          <StateIcon session={session} />
          <span className="session-title truncate">{title}</span>
          <span className="session-time">
            {unread && <span className="unread-mark" role="img" aria-label="Unread" />}
            {waitingSince === null ? <TimeAgo at={session.lastActivityAt} /> : <WaitingTime since={waitingSince} />}
          </span>
          <span className="session-detail truncate">
            <span className={`state-${kind}`}>{word}</span> · {isApart && `${session.host} · `}
            {detail}
          </span>
        </button>
        <div className="rail-buttons">
          <MenuButton label={`Actions for ${title}`} actions={() => sessionActions(session)} />
        </div>
      </li>
    </RightClickMenu>
  );
});
