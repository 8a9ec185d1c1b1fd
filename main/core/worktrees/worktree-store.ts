import { EventEmitter } from 'node:events';
import { join, relative } from 'node:path';
import * as z from 'zod';
import { TaskId, type WorktreeId } from '../../../shared/contract/ids';
import type { Session } from '../../../shared/features/sessions/model';
import { Worktree } from '../../../shared/features/worktrees/model';
import { CockpitError } from '../../../shared/protocol/errors';
import type { EventLog } from '../../foundation/events/event-log';
import { isWithin } from '../../foundation/files/files';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';

const WorktreeRow = Worktree.extend({
  cwd: z.string(),
  /** The folder of the repository itself. */
  commonFolder: z.string(),
  /** The base's commit, or for a step that with its dependencies' commits. */
  startCommit: z.string(),
  /** Its latest commit that is known to be merged, which after a squash its base's history does not show. */
  mergedHead: z.string().nullable(),
  /** The base's commit that brought it, where we made that. */
  mergedAs: z.string().nullable(),
  /** The step that it was made for. */
  taskId: TaskId.nullable(),
});
export type WorktreeRow = z.infer<typeof WorktreeRow>;

/** Something that still needs a worktree: for now, or until a commit is merged. */
export interface Dependant {
  label: string;
  untilMerged: string | null;
}

interface WorktreeChanges {
  /** Inside the transaction. */
  saved: [WorktreeRow];
  adopted: [WorktreeRow];
  /** A listener may refuse it by throwing. */
  removing: [WorktreeRow];
  /** A listener adds what it has that needs the worktree. */
  dependants: [WorktreeRow, Dependant[]];
}

export const toWorktree = (row: WorktreeRow): Worktree => Worktree.parse(row);
export const forSession = ({ id, branch, problem }: Worktree): Session['worktree'] => ({ id, branch, problem });

/** The record of our worktrees. A removed one stays, so that its sessions keep their workspace. */
export class WorktreeStore {
  readonly changes = new EventEmitter<WorktreeChanges>();
  readonly #rows: Table<WorktreeRow>;

  constructor(
    db: Database,
    private readonly events: EventLog,
  ) {
    this.#rows = new Table(db, 'worktrees', WorktreeRow, ['status']);
  }

  list(): WorktreeRow[] {
    return this.#rows.select("WHERE state != 'removed' ORDER BY rowid");
  }

  find(id: WorktreeId): WorktreeRow | undefined {
    return this.#rows.get(id);
  }

  select(idOrBranch: string): WorktreeRow {
    const [row, ...others] = this.list().filter(({ id, branch }) => [id, branch].includes(idOrBranch));
    if (row && others.length === 0) return row;
    const problem = row ? `Several repositories have a branch "${idOrBranch}"` : `There is no worktree "${idOrBranch}"`;
    throw new CockpitError('WORKTREE_NOT_FOUND', `${problem}. See: wheelhouse worktree list`);
  }

  /** The one that a canonical path is in, or was. A folder of the user's is theirs again once it is forgotten. */
  holding(path: string): WorktreeRow | undefined {
    const clauses = `WHERE path = substr(?, 1, length(path)) AND NOT (state = 'removed' AND owns = 'nothing')
      ORDER BY length(path) DESC`;
    return this.#rows.select(clauses, path).find((row) => isWithin(row.path, path));
  }

  /** Also one that was removed. */
  at(path: string): WorktreeRow | undefined {
    return this.#rows.select('WHERE path = ?', path)[0];
  }

  /** For a path in a worktree, the same place in the checkout that it was made from. */
  originOf(path: string): string {
    const row = this.holding(path);
    return row ? this.originOf(join(row.source, relative(row.path, path))) : path;
  }

  /** What stands for a folder as seen from `cwd`: in a worktree its copy, or the whole worktree if it holds the source. */
  counterpartOf(folder: string, cwd: string): string {
    const row = this.holding(cwd);
    if (!row) return folder;
    const inSource = this.counterpartOf(folder, row.source);
    if (isWithin(row.source, inSource)) return join(row.path, relative(row.source, inSource));
    return isWithin(inSource, row.source) ? row.path : folder;
  }

  insert(row: WorktreeRow): WorktreeRow {
    return this.#save(() => this.#rows.insert(row));
  }

  /** For one that exists already, and so may have sessions, or a record from before it was forgotten. */
  takeIn(row: WorktreeRow): WorktreeRow {
    return this.events.commit(() => {
      const saved = this.find(row.id) ? this.update(row.id, row) : this.insert(row);
      this.changes.emit('adopted', saved);
      return saved;
    });
  }

  update(id: WorktreeId, patch: Partial<WorktreeRow>): WorktreeRow {
    return this.#save(() => this.#rows.update(id, patch));
  }

  /** A removed one's branch was named after a prompt or a title, so its record goes with the last that needs it. */
  forgetUnused(): void {
    const unused = `WHERE state = 'removed'
      AND NOT EXISTS (SELECT 1 FROM sessions WHERE worktree IS NOT NULL AND worktree ->> 'id' = worktrees.id)
      AND id NOT IN (SELECT result ->> 'worktreeId' FROM tasks WHERE result ->> 'worktreeId' IS NOT NULL)`;
    for (const { id } of this.#rows.select(unused)) {
      this.events.commit(() => {
        this.#rows.delete(id);
        this.events.forget(id);
      });
    }
  }

  regroup(workspaceOf: (cwd: string) => string | null): void {
    for (const { id, cwd, workspaceId } of this.list()) {
      if (workspaceOf(cwd) !== workspaceId) this.update(id, { workspaceId: workspaceOf(cwd) });
    }
  }

  #save(write: () => WorktreeRow): WorktreeRow {
    return this.events.commit((emit) => {
      const row = write();
      emit({ type: 'worktree.saved', worktree: toWorktree(row) }, row.id);
      this.changes.emit('saved', row);
      return row;
    });
  }
}
