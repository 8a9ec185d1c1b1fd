import { Columns2, Info, SquareTerminal, TriangleAlert } from 'lucide-react';
import { useEffect, useRef, type ReactElement } from 'react';
import { MAX_PANELS } from '../../shared/features/preferences/model';
import { canDo, isListed, isRunning, type Session } from '../../shared/features/sessions/model';
import { stateOf } from '../../shared/features/sessions/state';
import { cockpit } from '../cockpit/connection';
import { useAgent, useCockpit } from '../cockpit/store';
import { resume } from '../conversations/resume';
import { HostLabel } from '../hosts/HostLabel';
import { StaleNotice } from '../hosts/StaleNotice';
import { PhoneTerminal } from '../phone/PhoneTerminal';
import { useIsPhone } from '../phone/form-factor';
import { StateIcon } from '../sessions/StateIcon';
import { archiveAction, changesAction, openShellBeside, sessionActions } from '../sessions/actions';
import { SessionTerminal } from '../terminal/SessionTerminal';
import { TranscriptPanel } from '../transcript/TranscriptPanel';
import { Composer } from '../turns/Composer';
import { openTurns } from '../turns/TurnsDialog';
import { useOpenTurns } from '../turns/use-turns';
import { Boundary } from '../ui/Boundary';
import { IconButton } from '../ui/IconButton';
import { MenuButton } from '../ui/Menu';
import { attempt } from '../ui/Toasts';
import { Branch } from '../workspaces/Branch';
import { dragsSession, DropTarget } from './dragging';
import { closeAction, maximiseAction, moveActions, splitActions } from './panel-actions';
import { keyboardTaken, markFocused, useStage } from './store';

/** Work counts as seen once its panel is on the stage of a window that has the focus. */
function useMarkRead({ id, unread }: Session): void {
  useEffect(() => {
    if (!unread) return;
    const markRead = (): void => cockpit.notify('session.mark-read', { session: id });
    if (document.hasFocus()) return markRead();
    addEventListener('focus', markRead);
    return () => removeEventListener('focus', markRead);
  }, [id, unread]);
}

function Header({ session }: { session: Session }): ReactElement {
  const label = useAgent(session.agent, session.host)?.label ?? (isListed(session) ? session.agent : 'Job');
  const phone = useIsPhone();
  const canSplit = useStage((state) => state.layout.panels.length < MAX_PANELS) && !phone;
  const hasOthers = useStage((state) => state.layout.panels.length > 1) && !phone;
  const maximise = maximiseAction(useStage((state) => state.maximised));
  const inRepository = useCockpit(({ workspaces }) => Boolean(workspaces[session.workspaceId ?? '']?.branch));
  function maximiseThis(): void {
    markFocused(session.id);
    maximise.run();
  }
  return (
    <header
      className="bar"
      {...dragsSession(session.id)}
      onDoubleClick={({ target }) => (target as Element).closest('button') ?? maximiseThis()}
    >
      <StateIcon session={session} />
      <h2 className="truncate" title={session.title}>
        {session.title}
      </h2>
      <HostLabel host={session.host} />
      <span className="panel-agent muted truncate">
        {[session.title !== label && label, session.adopted && 'in your tmux', stateOf(session).word]
          .filter(Boolean)
          .join(' · ')}
      </span>
      <Branch name={session.worktree?.branch ?? null} />
      <div className="panel-buttons push-right">
        <div className="panel-extras">
          {inRepository && <IconButton {...changesAction(session)} />}
          {canSplit && session.shows === 'transcript' && (
            <IconButton label="Open a shell beside it" icon={SquareTerminal} run={() => openShellBeside(session)} />
          )}
          {canSplit && <MenuButton label="Split" icon={Columns2} actions={splitActions} />}
        </div>
        {hasOthers && <IconButton {...maximise} run={maximiseThis} />}
        <MenuButton label="Session actions" actions={() => [...sessionActions(session), ...moveActions(session.id)]} />
        {!phone && <IconButton {...closeAction(session.id)} />}
      </div>
    </header>
  );
}

function Notice({ session, composes }: { session: Session; composes: boolean }): ReactElement | null {
  const withoutTmux = useCockpit((state) => state.status?.withoutTmux);
  const takesTurns = useAgent(session.agent, session.host)?.takesTurns;
  if (isRunning(session)) {
    if (!withoutTmux || session.adopted || session.host) return null;
    return (
      <p className="notice">
        <Info />
        <span>
          This {session.shows === 'terminal' ? 'terminal' : 'agent'} ends when Wheelhouse quits. {withoutTmux}
        </span>
      </p>
    );
  }
  const archive = isListed(session) ? archiveAction(session) : closeAction(session.id);
  return (
    <div className="notice" role="status">
      <span>
        <strong>{session.reason}</strong>
        {session.exitCode !== null && ` · exit code ${session.exitCode}`}
      </span>
      {canDo(session, 'resume') && (
        <button className="button primary" onClick={() => attempt(() => resume(session))}>
          Resume
        </button>
      )}
      {takesTurns && !composes && (
        <button className="button" onClick={() => void openTurns(session.id)}>
          Turns
        </button>
      )}
      <button className="button" onClick={() => attempt(archive.run)}>
        {archive.label}
      </button>
    </div>
  );
}

function Content({ session }: { session: Session }): ReactElement {
  const { id, title, process } = session;
  const focused = useStage((state) => state.layout.focused === id);
  const wantsKeyboard = useStage((state) => state.wantsKeyboard === id);
  const hasTurns = useOpenTurns(id).length > 0;
  const composes = canDo(session, 'verify') || process === 'reaped' || hasTurns;
  const hasTerminal = session.shows === 'terminal';
  const phone = useIsPhone();
  const panel = useRef<HTMLElement>(null);
  const isAmongOthers = useStage((state) => state.layout.panels.length > 1);
  useMarkRead(session);
  // xterm takes the keyboard without scrolling, and keys must not go to a terminal that is out of sight.
  useEffect(() => {
    if (focused && isAmongOthers) panel.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [focused, isAmongOthers]);
  return (
    <section ref={panel} className="panel" aria-label={title} data-focused={focused} onFocus={() => markFocused(id)}>
      {/* Only the terminal is handed on from one session to the next. */}
      <Header key={`header ${id}`} session={session} />
      {session.worktree?.problem && (
        <p className="notice" role="status">
          <TriangleAlert className="error" />
          <span>Its worktree: {session.worktree.problem}</span>
        </p>
      )}
      <StaleNotice host={session.host} effect="Keys are not sent." />
      <Notice session={session} composes={composes} />
      {!hasTerminal && (
        <TranscriptPanel
          key={id}
          session={session}
          composes={composes}
          wantsFocus={wantsKeyboard}
          onFocused={keyboardTaken}
        />
      )}
      {hasTerminal && process !== 'starting' && phone && (
        <PhoneTerminal key={`terminal ${id}`} session={session} composes={composes} />
      )}
      {hasTerminal && process !== 'starting' && !phone && (
        <SessionTerminal session={session} wantsFocus={wantsKeyboard} onFocused={keyboardTaken} />
      )}
      {hasTerminal && composes && <Composer key={id} session={session} />}
      <DropTarget id={id} />
    </section>
  );
}

export function SessionPanel({ id }: { id: string }): ReactElement | null {
  const session = useCockpit((state) => state.sessions[id]);
  const close = closeAction(id);
  const actions = (
    <button className="button" onClick={() => attempt(close.run)}>
      {close.label}
    </button>
  );
  return session ? (
    <Boundary name="This panel" resetKeys={[id]} actions={actions}>
      <Content session={session} />
    </Boundary>
  ) : null;
}
