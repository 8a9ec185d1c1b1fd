// Worktrees that the user made with git, and taking them in.
import { randomUUID } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Workspace } from '../../../shared/features/workspaces/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { Clock } from '../../foundation/clock/clock';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import { isWithin, nullIfMissing } from '../../foundation/files/files';
import { commonFolder, linkedWorktrees, requireCommit, requireSource } from '../../foundation/git/checkout';
import { withFreePort } from '../worktrees/port';
import { baseUnder, resolveBase } from '../worktrees/start-point';
import type { WorktreeRow } from '../worktrees/worktree-store';
import type { Worktrees } from '../worktrees/worktrees';
import type { Workspaces } from './workspaces';

export class OwnWorktrees {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly worktrees: Worktrees,
    private readonly clock: Clock,
  ) {}

  /** Those of a workspace's repository that could be taken in. */
  async list({ path: folder }: Workspace): Promise<{ path: string; branch: string }[]> {
    const git = this.worktrees.git(folder);
    const found = [];
    for (const { path: listed, branch } of (await git.isInRepository()) ? await linkedWorktrees(git) : []) {
      const path = await realpath(listed).catch(nullIfMissing);
      if (path && branch && !this.#isKnown(path) && !this.#workspaceIn(path)) found.push({ path, branch });
    }
    return found;
  }

  async adopt(dir: string, baseName = 'HEAD'): Promise<WorktreeRow> {
    const { store } = this.worktrees;
    const git = this.worktrees.git(await canonicalFolder(dir));
    const { root: path, head } = await requireCommit(git);
    const refusal = (why: string): CockpitError => new CockpitError('CANNOT_ADOPT', `${path} ${why}`);
    const repository = await commonFolder(git);
    if ((await realpath(await git.run(['rev-parse', '--absolute-git-dir']))) === repository)
      throw refusal('is the repository’s main checkout. Add it as a workspace instead.');
    const own = this.#workspaceIn(path);
    if (own) throw refusal(`holds a workspace. Remove that first with: wheelhouse workspace remove ${own.path}`);
    const branch = await git.branch();
    if (!branch) throw refusal('is on no branch. Make one there first with: git switch --create NAME');
    const workspace = await this.#workspaceOf(repository);
    if (!workspace) throw refusal('belongs to no workspace’s repository. Add that one as a workspace first.');

    const inWorkspace = this.worktrees.git(workspace.path);
    const source = await requireSource(inWorkspace);
    const base = await baseUnder(git, await resolveBase(inWorkspace, baseName), branch, head);
    const { id } = await withFreePort(store, (port) => {
      const known = store.at(path);
      if (known && known.state !== 'removed') return known;
      return this.workspaces.regrouping(() =>
        store.takeIn({
          ...{ id: known?.id ?? randomUUID(), workspaceId: workspace.id, createdAt: this.clock.now() },
          ...{ path, cwd: join(path, relative(source, workspace.path)), source, commonFolder: repository, port },
          ...{ ...base, branch, startCommit: head, state: 'ready', owns: 'nothing' },
          ...{ problem: null, status: null, pullRequest: null, mergedHead: null, mergedAs: null, taskId: null },
        }),
      );
    });
    return (await this.worktrees.refresh(id)) ?? store.select(id);
  }

  #isKnown(path: string): boolean {
    return (this.worktrees.store.at(path)?.state ?? 'removed') !== 'removed';
  }

  #workspaceIn(path: string): Workspace | undefined {
    return this.workspaces.list().find((workspace) => isWithin(path, workspace.path));
  }

  /** The outermost, where a repository has several. */
  async #workspaceOf(repository: string): Promise<Workspace | undefined> {
    for (const workspace of this.workspaces.list().sort((a, b) => a.path.length - b.path.length))
      if ((await commonFolder(this.worktrees.git(workspace.path)).catch(() => null)) === repository) return workspace;
    return undefined;
  }
}
