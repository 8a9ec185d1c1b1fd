import {
  Archive,
  ArchiveRestore,
  CircleStop,
  Columns2,
  Download,
  ExternalLink,
  FileDiff,
  MessagesSquare,
  Pencil,
  Play,
  ShieldCheck,
  SquareTerminal,
  Trash2,
  Unlink,
  UserRound,
} from 'lucide-react';
import type { ReactElement } from 'react';
import { MAX_TITLE_LENGTH } from '../../shared/features/sessions/feature';
import { canDo, isListed, isRunning, type Session } from '../../shared/features/sessions/model';
import { queuedWarning } from '../../shared/lib/text';
import { cockpit } from '../cockpit/connection';
import { findAgent, useCockpit } from '../cockpit/store';
import { openIdentity } from '../conversations/Identity';
import { resume } from '../conversations/resume';
import { useField } from '../drafts/use-fields';
import { withHost } from '../hosts/state';
import { isPhone } from '../phone/form-factor';
import { closePanel, showSession, showWorkspace, useStage } from '../stage/store';
import { openTurns } from '../turns/TurnsDialog';
import { useOpenTurns } from '../turns/use-turns';
import { FormDialog, openDialog } from '../ui/Dialog';
import { askForText } from '../ui/TextDialog';
import type { Action } from '../ui/action';
import { Affected } from '../ui/confirm';
import { saveFile } from '../ui/save-file';

function RenameDialog({ session }: { session: Session }): ReactElement {
  const [title, setTitle] = useField('title', session.title);
  const run = (): Promise<unknown> => cockpit.call('session.rename', { session: session.id, title });
  return (
    <FormDialog title="Rename session" submit={{ label: 'Rename', run, disabled: !title.trim() }}>
      <input
        className="input"
        aria-label="Title"
        maxLength={MAX_TITLE_LENGTH}
        value={title}
        onChange={(event) => setTitle(event.target.value)}
      />
    </FormDialog>
  );
}

async function archive({ id }: Session, stop: boolean): Promise<void> {
  await cockpit.call('session.archive', { session: id, stop });
  closePanel(id);
}

function QueuedMessages({ id, action }: { id: string; action: string }): ReactElement {
  const texts = useOpenTurns(id).flatMap(({ state, text }) => (state === 'queued' ? text : []));
  return <Affected heading={queuedWarning(action, texts.length)} items={texts} />;
}

function confirmRelease({ id, title, host }: Session): Promise<void> {
  const run = (): Promise<unknown> => cockpit.call('session.release', { session: id });
  return openDialog(
    <FormDialog title={`${withHost(`Release “${title}”`, { host })}?`} submit={{ label: 'Release', run }}>
      <p className="muted">It goes on running in your tmux, and Wheelhouse stops following it.</p>
      <QueuedMessages id={id} action="Releasing" />
    </FormDialog>,
  );
}

function confirmArchive(session: Session): Promise<void> {
  return openDialog(
    <FormDialog
      title={`${withHost(`Archive “${session.title}”`, session)}?`}
      submit={{ label: 'Stop and archive', busyLabel: 'Stopping…', run: () => archive(session, true) }}
      alternative={{ label: 'Keep it running', run: () => archive(session, false) }}
    >
      <p className="muted">
        It is still running. If you keep it running in the archive, its requests still come to the queue.
      </p>
      <QueuedMessages id={session.id} action="Stopping" />
    </FormDialog>,
  );
}

function confirmStop({ id, title, host }: Session): Promise<void> {
  const run = (): Promise<unknown> => cockpit.call('session.stop', { session: id });
  return openDialog(
    <FormDialog
      title={`${withHost(`Stop “${title}”`, { host })}?`}
      submit={{ label: 'Stop', busyLabel: 'Stopping…', run }}
    >
      <p className="muted">This ends it and everything that it started. Its last screen stays.</p>
      <QueuedMessages id={id} action="Stopping" />
    </FormDialog>,
  );
}

function confirmDelete({ id, title, host }: Session): Promise<void> {
  const run = (): Promise<unknown> => cockpit.call('session.delete', { session: id });
  return openDialog(
    <FormDialog title={`${withHost(`Delete “${title}”`, { host })}?`} submit={{ label: 'Delete', danger: true, run }}>
      <p className="muted">
        Its terminal text or transcript, its turns and the history of its requests are deleted. No file of yours is
        touched.
      </p>
    </FormDialog>,
  );
}

export function renameSession(session: Session): Promise<void> {
  return openDialog(<RenameDialog session={session} />, { owner: session.id, name: 'rename' });
}

function editRole({ id, role: initial }: Session): Promise<void> {
  const run = (role: string): Promise<unknown> => cockpit.call('session.role', { session: id, role });
  return askForText({
    owner: id,
    title: 'Role in its workspace',
    label: 'Role',
    placeholder: 'Reviewer, front end, …',
    initial,
    optional: true,
    submit: 'Save',
    run,
  });
}

export const changesAction = ({ id, workspaceId }: Session): Action => ({
  label: 'Changes',
  icon: FileDiff,
  run: () => showWorkspace(workspaceId, { kind: 'changes', sessionId: id }),
});

export function archiveAction(session: Session): Action {
  if (session.archivedAt !== null) {
    return {
      label: 'Unarchive',
      icon: ArchiveRestore,
      run: () => cockpit.call('session.unarchive', { session: session.id }),
    };
  }
  return isRunning(session)
    ? { label: 'Archive…', icon: Archive, run: () => confirmArchive(session) }
    : { label: 'Archive', icon: Archive, run: () => archive(session, false) };
}

/** The shell that was opened for it before is used again while it runs. */
export async function openShellBeside({ ref, cwd, host }: Session): Promise<void> {
  const title = `Shell for ${ref}`;
  const existing = Object.values(useCockpit.getState().sessions).find(
    (each) =>
      each.title === title && each.host === host && each.cwd === cwd && each.agent === 'shell' && isRunning(each),
  );
  const shell = existing ?? (await cockpit.at(host).call('session.new', { agent: 'shell', cwd, title }));
  showSession(shell.id, { beside: true });
}

function transcriptActions(session: Session): Action[] {
  const exportIt = async (): Promise<void> =>
    saveFile(await cockpit.call('session.transcript', { session: session.id }));
  return [
    { label: 'Open a shell beside it', icon: SquareTerminal, run: () => openShellBeside(session) },
    { label: 'Export its transcript…', icon: Download, run: exportIt },
  ];
}

export function sessionActions(session: Session): Action[] {
  if (!isListed(session))
    return isRunning(session) ? [{ label: 'Kill…', icon: CircleStop, run: () => confirmStop(session) }] : [];
  const beside = { label: 'Open beside', icon: Columns2, run: () => showSession(session.id, { beside: true }) };
  return [
    ...(isPhone() || useStage.getState().layout.panels.includes(session.id) ? [] : [beside]),
    ...(canDo(session, 'resume') ? [{ label: 'Resume', icon: Play, run: () => resume(session) }] : []),
    ...(canDo(session, 'verify')
      ? [{ label: 'Identity…', icon: ShieldCheck, run: () => openIdentity(session.id) }]
      : []),
    ...(findAgent(useCockpit.getState(), session.agent, session.host)?.takesTurns === false
      ? []
      : [{ label: 'Turns…', icon: MessagesSquare, run: () => openTurns(session.id) }]),
    ...(canDo(session, 'release') ? [{ label: 'Release…', icon: Unlink, run: () => confirmRelease(session) }] : []),
    ...(session.shows === 'transcript' ? transcriptActions(session) : []),
    ...(session.shows === 'terminal' &&
    session.pane &&
    isRunning(session) &&
    !session.adopted &&
    !session.host &&
    !isPhone()
      ? [
          {
            label: 'Open in my own terminal',
            icon: ExternalLink,
            run: () => cockpit.call('session.open-terminal', { session: session.id }),
          },
        ]
      : []),
    changesAction(session),
    ...(canDo(session, 'verify') ? [{ label: 'Role…', icon: UserRound, run: () => editRole(session) }] : []),
    { label: 'Rename…', icon: Pencil, run: () => renameSession(session) },
    archiveAction(session),
    isRunning(session)
      ? { label: 'Stop…', icon: CircleStop, run: () => confirmStop(session) }
      : { label: 'Delete…', icon: Trash2, run: () => confirmDelete(session) },
  ];
}
