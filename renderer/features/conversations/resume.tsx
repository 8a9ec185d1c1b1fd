import type { ReactElement } from 'react';
import * as z from 'zod';
import { Blocker, canDo, type Session } from '../../../shared/features/sessions/model';
import { plural } from '../../../shared/lib/text';
import { toFailure } from '../../../shared/protocol/errors';
import { showPanel } from '../../app';
import { cockpit, useReplica } from '../../data';
import { closeDialog, InfoDialog, ListRow, openDialog, showToast, useWork } from '../../ui';
import { adopt } from './AdoptDialog';

const Blocked = z.object({ blockers: z.array(Blocker) });

function linkTo({ sessionId, pane }: Blocker): Record<string, () => unknown> {
  if (pane) return { 'Adopt and show': () => adopt(pane.socket, pane.id) };
  if (!sessionId) return {};
  return {
    Show: () => {
      closeDialog();
      showPanel(sessionId);
    },
  };
}

export async function resume({ id, title }: Session): Promise<void> {
  try {
    await cockpit.call('session.resume', { session: id });
    showPanel(id);
  } catch (error) {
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

export async function resumeAll(): Promise<void> {
  const connected = Object.values(useReplica.getState().hosts).filter(({ state }) => state === 'connected');
  const places = [undefined, ...connected.map(({ name }) => name)];
  const results = (await Promise.all(places.map((host) => cockpit.at(host).call('session.resume-all', {})))).flat();
  for (const { session, error } of results) if (error) showToast('error', `${session.title}: ${error}`);
  if (results.length === 0) showToast('note', 'No lost session can be resumed.');
}

/** Offered after a reboot, or whenever the tmux server has gone. */
export function ResumeAllNotice(): ReactElement | null {
  const { busy, failure, run } = useWork();
  const count = useReplica(
    ({ sessions }) =>
      Object.values(sessions).filter(
        (each) => each.process === 'lost' && !each.stopped && each.archivedAt === null && canDo(each, 'resume'),
      ).length,
  );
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
