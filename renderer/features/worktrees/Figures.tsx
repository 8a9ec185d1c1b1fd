import { ArrowDown, ArrowUp, GitMerge, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import type { Worktree } from '../../../shared/features/worktrees/model';
import { listed, plural } from '../../../shared/lib/text';
import { Slot, usePresence } from '../../app';
import { useReplica } from '../../data';
import { firstSessions } from './sessions';
import { useFollowed } from './use-followed';
import './worktrees.css';

const BESIDE_A_PANEL_MS = 30_000;

const OPERATION_WORDS = { merge: 'Merging', rebase: 'Rebasing', 'cherry-pick': 'Picking', revert: 'Reverting' };

function Figure({ label, tone, children }: { label: string; tone?: string; children: ReactNode }): ReactElement {
  return (
    <span className="worktree-figure" role="img" aria-label={label} title={label} data-tone={tone}>
      {children}
    </span>
  );
}

/** What it needs next, if anything: a clean-up, or a conflict resolved. */
export function Condition({ worktree: { status, baseBranch } }: { worktree: Worktree }): ReactNode {
  if (!status) return null;
  const { conflicts, operation, merged } = status;
  if (merged)
    return (
      <Figure label={`Merged into ${baseBranch}`} tone="good">
        <GitMerge /> Merged
      </Figure>
    );
  if (operation)
    return (
      <Figure label={`A ${operation} is in progress. ${listed(conflicts)}`.trim()} tone="bad">
        <TriangleAlert /> {OPERATION_WORDS[operation]}
        {conflicts.length > 0 && ` · ${plural(conflicts.length, 'conflict')}`}
      </Figure>
    );
  return (
    conflicts.length > 0 && (
      <Figure label={`Would conflict with ${baseBranch}: ${listed(conflicts)}`} tone="bad">
        <TriangleAlert /> Conflict
      </Figure>
    )
  );
}

function Counts({ worktree: { status, baseBranch } }: { worktree: Worktree }): ReactNode {
  if (!status || status.merged || status.operation) return null;
  const { added, removed, uncommitted, ahead, behind } = status;
  const base = baseBranch ?? 'its start';
  return (
    <>
      {added + removed + ahead + uncommitted === 0 ? (
        <span className="worktree-figure">No changes</span>
      ) : (
        <Figure label={`${plural(added, 'line')} added, ${removed} removed`}>
          <span className="added">+{added}</span> <span className="removed">−{removed}</span>
        </Figure>
      )}
      {ahead > 0 && (
        <Figure label={`${plural(ahead, 'commit')} ahead of ${base}`} tone="minor">
          <ArrowUp />
          {ahead}
        </Figure>
      )}
      {behind > 0 && (
        <Figure label={`${plural(behind, 'commit')} behind ${base}`} tone="minor">
          <ArrowDown />
          {behind}
        </Figure>
      )}
    </>
  );
}

/** How a worktree stands, in one line. */
export function Figures({ worktree }: { worktree: Worktree }): ReactElement {
  return (
    <span className="worktree-figures">
      <Counts worktree={worktree} />
      <Condition worktree={worktree} />
      <Slot name="worktree.badges" worktree={worktree} />
    </span>
  );
}

function Follower({ worktree }: { worktree: Worktree }): null {
  useFollowed(worktree, BESIDE_A_PANEL_MS);
  return null;
}

/** Of the sessions that share a worktree, only the first has its figures. */
export function SessionFigures({ session }: { session: Session }): ReactNode {
  const id = session.worktree?.id ?? '';
  const worktree = useReplica((state) => state.worktrees[id]);
  const isFirst = useReplica(({ sessions }) => firstSessions(sessions).get(id)?.id === session.id);
  const isShown = usePresence(session.id) !== 'hidden';
  return (
    worktree && (
      <>
        {isFirst && <Figures worktree={worktree} />}
        {isShown && <Follower worktree={worktree} />}
      </>
    )
  );
}
