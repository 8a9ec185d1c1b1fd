import { useEffect, type ReactElement, type ReactNode } from 'react';
import * as z from 'zod';
import { parkedSessions } from '../../../shared/features/approvals/model';
import { Blocker, canDo, isRunning, type Session } from '../../../shared/features/sessions/model';
import { plural } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { closePanelsOf, showSession } from '../../app';
import { cockpit, useCommand, useReplica } from '../../data';
import { useIsParked, useIsWorktreeRemoved } from '../../entities';
import {
  Affected,
  Button,
  closeDialog,
  confirmChoice,
  FormDialog,
  InfoDialog,
  ListRow,
  openDialog,
  showToast,
  useWork,
} from '../../ui';
import { adopt } from './AdoptDialog';

const Blocked = z.object({ blockers: z.array(Blocker) });

type Resumed = { session: Session; error: string | null }[];

function show(id: string): void {
  closeDialog();
  showSession(id);
}

function linkTo({ sessionId, pane }: Blocker): Record<string, () => unknown> {
  if (pane) return { 'Adopt and show': () => adopt(pane.socket, pane.id) };
  return sessionId ? { Show: () => show(sessionId) } : {};
}

export async function resume({ id, title }: Session): Promise<void> {
  try {
    await cockpit.call('session.resume', { session: id });
    showSession(id);
  } catch (error) {
    // It was resumed meanwhile, which is what was asked for.
    if (toFailure(error).code === 'SESSION_LIVE') return showSession(id);
    const blockers = Blocked.safeParse(toFailure(error).details).data?.blockers;
    if (!blockers) throw error;
    await openDialog(
      <InfoDialog title={`“${title}” was not resumed`}>
        <p className="muted">
          Two processes on one conversation would both write to it. Use the one below, or end it and try again.
        </p>
        <ul className="options">
          {blockers.map((blocker) => (
            <ListRow
              key={blocker.text}
              title={blocker.pane ? 'In your tmux' : blocker.sessionId ? 'In Wheelhouse' : 'Outside tmux'}
              detail={blocker.text}
              actions={linkTo(blocker)}
            />
          ))}
        </ul>
      </InfoDialog>,
    );
  }
}

/** It would withdraw a parked request, so there the card has the next step. */
export function ResumeButton({ session }: { session: Session }): ReactNode {
  const isParked = useIsParked(session);
  const isWorktreeRemoved = useIsWorktreeRemoved(session);
  return (
    canDo(session, 'resume') && (
      <Button look={isParked || isWorktreeRemoved ? undefined : 'primary'} run={() => resume(session)}>
        Resume
      </Button>
    )
  );
}

/** Archiving is what takes them out of the count of lost sessions. */
function NotResumedDialog({ failed }: { failed: Resumed }): ReactElement {
  const them = failed.length === 1 ? 'it' : 'them';
  async function archive(): Promise<void> {
    for (const { session } of failed) {
      await cockpit.call('session.archive', { session: session.id });
      closePanelsOf(session.id);
    }
  }
  return (
    <FormDialog
      title={`${plural(failed.length, 'session')} could not be resumed`}
      submit={{ label: `Archive ${them}`, run: archive }}
    >
      <ul className="options">
        {failed.map(({ session: { id, title }, error }) => (
          <ListRow key={id} title={title} detail={error} actions={{ Show: () => show(id) }} />
        ))}
      </ul>
      <p className="muted">In the archive you can still read, search and resume {them}.</p>
    </FormDialog>
  );
}

function showFailures(results: Resumed): void {
  const failed = results.filter(({ session, error }) => error !== null && !isRunning(session));
  if (failed.length > 0) void openDialog(<NotResumedDialog failed={failed} />);
}

export async function resumeAll(): Promise<void> {
  const connected = Object.values(useReplica.getState().hosts).filter(({ state }) => state === 'connected');
  const places = [undefined, ...connected.map(({ name }) => name)];
  const results = (await Promise.all(places.map((host) => cockpit.at(host).call('session.resume-all', {})))).flat();
  showFailures(results);
  if (results.length === 0) showToast('note', 'No lost session can be resumed.');
}

/** Offered after a reboot, or whenever the tmux server has gone. */
export function ResumeAllNotice(): ReactElement | null {
  const { busy, failure, run } = useWork();
  const count = useReplica(({ sessions, approvals }) => {
    const lost = Object.values(sessions).filter(
      (each) => each.process === 'lost' && !each.stopped && each.archivedAt === null && canDo(each, 'resume'),
    );
    const parked = parkedSessions(lost.length > 0 ? Object.values(approvals) : []);
    return lost.filter(({ id }) => !parked.has(id)).length;
  });
  if (count === 0) return null;

  return (
    <div className="notice resume-all">
      <span>{plural(count, 'session')} lost</span>
      <button className="button" disabled={busy} onClick={() => run(resumeAll)}>
        {busy ? 'Resuming…' : 'Resume all'}
      </button>
      {failure}
    </div>
  );
}

/** Offered when the tmux server cannot read a workspace that the app can, as after an update on macOS. */
export function LostAccessNotice(): ReactElement | null {
  const { data: lost = [], refetch } = useCommand('session.lost-access', {}, { refetchOnMount: false });
  const workspaces = useReplica((state) => Object.keys(state.workspaces).length);
  useEffect(() => void refetch(), [refetch, workspaces]);
  if (lost.length === 0) return null;

  async function restart(): Promise<void> {
    const results = await cockpit.call('session.resume-all', { restart: true });
    await refetch();
    showFailures(results);
  }
  const ask = (): Promise<void> =>
    confirmChoice(
      'Restart the sessions in tmux?',
      'A restart gives them access again. Agents are interrupted and resumed on their conversations. Shells and jobs end.',
      { label: 'Restart and resume all', danger: true, run: restart },
      <Affected heading="They cannot read:" items={lost} />,
    );
  return (
    <div className="notice resume-all" role="alert">
      <span>Sessions cannot read {plural(lost.length, 'workspace')}</span>
      <Button run={ask}>Restart…</Button>
    </div>
  );
}
