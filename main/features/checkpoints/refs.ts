import type { SessionId } from '../../../shared/contract/ids';
import type { Git } from '../../foundation/git/git';

// They name trees, so no log or list of branches shows them, and an ordinary push leaves them out.
const folderOf = (sessionId: SessionId): string => `refs/wheelhouse/checkpoints/${sessionId}/`;

async function update(git: Git, commands: string[]): Promise<void> {
  if (commands.length > 0) await git.withoutHooks().run(['update-ref', '--stdin'], `${commands.join('\n')}\n`);
}

/** Keeps git from collecting a tree while these sessions need it. */
export const keepTree = (git: Git, tree: string, sessionIds: SessionId[]): Promise<void> =>
  update(
    git,
    [...new Set(sessionIds)].map((id) => `update ${folderOf(id)}${tree} ${tree}`),
  );

export async function releaseTrees(git: Git, sessionId: SessionId, needed: () => Set<string>): Promise<void> {
  if (!(await git.isInRepository())) return;
  const refs = (await git.run(['for-each-ref', '--format=%(refname)', folderOf(sessionId)]))
    .split('\n')
    .filter(Boolean);
  const kept = needed();
  await update(
    git,
    refs.filter((ref) => !kept.has(ref.slice(folderOf(sessionId).length))).map((ref) => `delete ${ref}`),
  );
}
