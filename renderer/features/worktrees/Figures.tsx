import type { ReactElement } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { Slot } from '../../app';
import { useReplica } from '../../data';
import './worktrees.css';

/** How a worktree stands, in one line. */
export function Figures({ worktree }: { worktree: Worktree }): ReactElement {
  return (
    <span className="worktree-figures">
      <Slot name="worktree.badges" worktree={worktree} />
    </span>
  );
}

export function SessionFigures({ session }: { session: Session }): ReactElement | null {
  const worktree = useReplica((state) => state.worktrees[session.worktree?.id ?? '']);
  return worktree ? <Figures worktree={worktree} /> : null;
}
