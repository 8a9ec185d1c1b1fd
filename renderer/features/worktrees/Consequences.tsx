import type { ReactElement } from 'react';
import type { WorktreeId } from '../../../shared/contract/ids';
import { lossesByHeading, type Losses } from '../../../shared/features/worktrees/model';
import { useReplica } from '../../data';
import { Affected, ItemList } from '../../ui';
import { describeSession, sessionsIn } from './sessions';

export function EndingSessions({ id }: { id: WorktreeId }): ReactElement {
  const sessions = sessionsIn(
    useReplica((state) => state.sessions),
    id,
  );
  return <Affected heading="Its sessions are stopped and archived:" items={sessions.map(describeSession)} />;
}

export const LossLists = ({ losses }: { losses: Losses }): ReactElement[] =>
  lossesByHeading(losses).map(([heading, items]) => <ItemList key={heading} heading={heading} items={items} />);
