import { Archive, ArchiveRestore, CircleStop, Pencil, Trash2, Unlink, UserRound } from 'lucide-react';
import type { ReactElement } from 'react';
import { MAX_TITLE_LENGTH } from '../../../shared/features/sessions/feature';
import { canDo, isRunning, type Session } from '../../../shared/features/sessions/model';
import { queuedWarning } from '../../../shared/lib/text';
import { closePanelsOf, type MenuItem } from '../../app';
import { askForText, cockpit, openForm, useField } from '../../data';
import { useOpenTurns, withHost } from '../../entities';
import { Affected, confirmChoice, confirmDanger, FormDialog, openDialog, type Action } from '../../ui';

const question = (verb: string, { title, host }: Session): string => `${withHost(`${verb} “${title}”`, { host })}?`;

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
  closePanelsOf(id);
}

function QueuedMessages({ id, action }: { id: string; action: string }): ReactElement {
  const texts = useOpenTurns(id).flatMap(({ state, text }) => (state === 'queued' ? text : []));
  return <Affected heading={queuedWarning(action, texts.length)} items={texts} />;
}

const confirmRelease = (session: Session): Promise<void> =>
  confirmChoice(
    question('Release', session),
    'It keeps running in your tmux, and Wheelhouse stops following it.',
    { label: 'Release', run: () => cockpit.call('session.release', { session: session.id }) },
    <QueuedMessages id={session.id} action="Releasing" />,
  );

function confirmArchive(session: Session): Promise<void> {
  return openDialog(
    <FormDialog
      title={question('Archive', session)}
      submit={{ label: 'Stop and archive', busyLabel: 'Stopping…', run: () => archive(session, true) }}
      alternative={{ label: 'Keep it running', run: () => archive(session, false) }}
    >
      <p className="muted">
        It is still running. If you keep it running in the archive, its requests still come to the inbox.
      </p>
      <QueuedMessages id={session.id} action="Stopping" />
    </FormDialog>,
  );
}

export const confirmStop = (session: Session): Promise<void> =>
  confirmChoice(
    question('Stop', session),
    'This ends it and everything that it started. Its last screen stays.',
    { label: 'Stop', busyLabel: 'Stopping…', run: () => cockpit.call('session.stop', { session: session.id }) },
    <QueuedMessages id={session.id} action="Stopping" />,
  );

const confirmDelete = (session: Session): Promise<void> =>
  confirmDanger(
    question('Delete', session),
    'Its terminal text or transcript, its turns and the history of its requests are deleted. No file of yours is touched.',
    'Delete',
    () => cockpit.call('session.delete', { session: session.id }),
  );

export function renameSession(session: Session): Promise<void> {
  return openForm(<RenameDialog session={session} />, { owner: session.id, name: 'rename' });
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

export function sessionMenu(session: Session): (MenuItem | false)[] {
  const last: (Action | false)[] = [
    canDo(session, 'verify') && { label: 'Role…', icon: UserRound, run: () => editRole(session) },
    { label: 'Rename…', icon: Pencil, run: () => renameSession(session) },
    archiveAction(session),
    isRunning(session)
      ? { label: 'Stop…', icon: CircleStop, run: () => confirmStop(session) }
      : { label: 'Delete…', icon: Trash2, run: () => confirmDelete(session) },
  ];
  return [
    canDo(session, 'release') && { label: 'Release…', icon: Unlink, run: () => confirmRelease(session) },
    ...last.map((action) => action && { ...action, place: 'last' as const }),
  ];
}
