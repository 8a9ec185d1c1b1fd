import { Columns2 } from 'lucide-react';
import { Suspense, useEffect, useRef, type ReactElement, type ReactNode } from 'react';
import { parsePanel, sessionOf } from '../../../shared/features/preferences/panels';
import { isListed, type Session } from '../../../shared/features/sessions/model';
import { stateOf } from '../../../shared/features/sessions/state';
import { cockpit, useReplica, useShortcutLabel } from '../../data';
import { Branch, HostLabel, StateIcon, useAgent } from '../../entities';
import { Boundary, Button, IconButton, MenuButton, useIsDialogOpen, useIsPhone, Visible } from '../../ui';
import { Slot } from '../registry/Slot';
import { lookUp, registry } from '../registry/registry';
import { dragsPanel, DropTarget } from './dragging';
import { closeAction, maximiseAction, moveActions, sessionActions, splitActions } from './panel-actions';
import { markFocused, useCanSplit, useStage } from './store';
import { ViewSwitch } from './ViewSwitch';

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

interface Props {
  id: string;
  session: Session;
}

function Header({ id, session }: Props): ReactElement {
  const label = useAgent(session.agent, session.host)?.label ?? (isListed(session) ? session.agent : 'Job');
  const phone = useIsPhone();
  const canSplit = useCanSplit();
  const hasOthers = useStage((state) => state.layout.panels.length > 1) && !phone;
  const shortcut = useShortcutLabel('maximise');
  const maximise = maximiseAction(useStage((state) => state.maximised));

  function maximiseThis(): void {
    markFocused(id);
    maximise.run();
  }
  return (
    <header
      className="bar"
      {...dragsPanel(id)}
      onDoubleClick={({ target }) => (target as Element).closest('button') ?? maximiseThis()}
    >
      <StateIcon session={session} />
      <h2 className="truncate" title={session.title}>
        {session.title}
      </h2>
      <HostLabel host={session.host} />
      <div className="panel-details muted">
        <span>
          {[
            session.title !== label && label,
            session.adopted && 'in your tmux',
            session.inShell && 'in a shell',
            stateOf(session).word,
          ]
            .filter(Boolean)
            .join(' · ')}
        </span>
        {session.reference && (
          <span className="truncate" title={session.reference}>
            <Visible text={session.reference} />
          </span>
        )}
        <Branch name={session.worktree?.branch ?? null} />
      </div>
      <div className="panel-buttons push-right">
        <div className="panel-extras">
          <ViewSwitch panel={id} session={session} />
          <Slot name="panel.buttons" panel={id} session={session} />
          {canSplit && <MenuButton label="Split" icon={Columns2} actions={splitActions} />}
        </div>
        {hasOthers && <IconButton {...maximise} shortcut={shortcut} run={maximiseThis} />}
        <MenuButton label="Session actions" actions={() => [...sessionActions(session), ...moveActions(id)]} />
        {!phone && <IconButton {...closeAction(id)} />}
      </div>
    </header>
  );
}

function Content({ id, session }: Props): ReactElement {
  const { View, isReused } = lookUp(registry().panels, parsePanel(id).kind ?? session.shows);
  const focused = useStage((state) => state.layout.focused === id);
  const isDialogOpen = useIsDialogOpen();
  const wantsFocus = useStage((state) => state.focusRequest === id) && !isDialogOpen;
  const panel = useRef<HTMLElement>(null);
  const isAmongOthers = useStage((state) => state.layout.panels.length > 1);
  useMarkRead(session);

  // xterm takes the keyboard without scrolling, and keys must not go to a terminal that is out of sight.
  useEffect(() => {
    if (focused && isAmongOthers) panel.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [focused, isAmongOthers]);

  return (
    <section
      ref={panel}
      className="panel"
      aria-label={session.title}
      data-focused={focused}
      onFocus={() => markFocused(id)}
    >
      <Header key={`header ${id}`} id={id} session={session} />
      <Slot name="panel.notices" session={session} />
      <Suspense>
        <View key={isReused ? undefined : id} panel={id} session={session} wantsFocus={wantsFocus} />
      </Suspense>
      <DropTarget id={id} />
    </section>
  );
}

/** The header, notices and error boundary around a panel of any kind. */
export function PanelFrame({ id }: { id: string }): ReactNode {
  const session = useReplica((state) => state.sessions[sessionOf(id)]);
  const close = closeAction(id);
  const actions = <Button run={close.run}>{close.label}</Button>;
  return (
    session && (
      <Boundary name="This panel" resetKeys={[id]} actions={actions}>
        <Content id={id} session={session} />
      </Boundary>
    )
  );
}
