import * as z from 'zod';
import { FROM_HOST, WorkspaceId, WorktreeId } from '../../contract/ids';
import { listed } from '../../lib/text';

export const GitOperation = z.enum(['merge', 'rebase', 'cherry-pick', 'revert']);
export type GitOperation = z.infer<typeof GitOperation>;

/** How a worktree stood against its base when it was last looked at. */
export const WorktreeStatus = z.object({
  /** Lines, committed or not, since it left its base. */
  added: z.number(),
  removed: z.number(),
  /** How many files are not committed. */
  uncommitted: z.number(),
  /** Commits that its base lacks, and commits of its base that it lacks. */
  ahead: z.number(),
  behind: z.number(),
  /** The files that conflict in `operation`, or else those that would conflict with its base. */
  conflicts: z.array(z.string()),
  /** What git has begun in it and not finished. */
  operation: GitOperation.nullable(),
  /** It has done work, and all of that is in its base. */
  merged: z.boolean(),
});
export type WorktreeStatus = z.infer<typeof WorktreeStatus>;

/** A git worktree that Wheelhouse made or took in, and its branch. */
export const Worktree = z.object({
  id: WorktreeId,
  workspaceId: WorkspaceId.nullable(),
  path: z.string(),
  /** Where in it sessions work: the counterpart of the folder that it was asked for in. */
  cwd: z.string().optional(),
  branch: z.string(),
  /** The top folder of the checkout that it was made from. */
  source: z.string(),
  /** The branch that it merges into; null when it was started from a tag or a commit. */
  baseBranch: z.string().nullable(),
  /** The remote whose copy of that branch it was started from, if it was. */
  baseRemote: z.string().nullable().default(null),
  baseCommit: z.string(),
  state: z.enum(['preparing', 'ready', 'removed']),
  /** What was wrong with it when it was last looked at. */
  problem: z.string().nullable(),
  /** What Wheelhouse made, and so what removing it deletes. The rest was the user's before. */
  owns: z.enum(['folder-and-branch', 'folder', 'nothing']).default('folder-and-branch'),
  /** The `PORT` of its sessions. The nine after it are its own too. */
  port: z.number().nullable().default(null),
  status: WorktreeStatus.nullable().default(null),
  pullRequest: z.string().nullable(),
  createdAt: z.number(),
  ...FROM_HOST,
});
export type Worktree = z.infer<typeof Worktree>;

/** What removing a worktree and its branch would destroy. */
export const Losses = z.object({
  uncommitted: z.array(z.string()),
  ignored: z.array(z.string()),
  /** Those that no other branch, tag or remote has. */
  commits: z.array(z.string()),
  /** The tasks that still need it, each as its ref and title. */
  tasks: z.array(z.string()).default([]),
  /** Names exactly this list; null when it is empty. */
  fingerprint: z.string().nullable(),
});
export type Losses = z.infer<typeof Losses>;

/** Why a checkpoint does not hold a path. */
export const SkipReason = z.enum(['large', 'folder', 'repository', 'unreadable']);
export type SkipReason = z.infer<typeof SkipReason>;

export const SKIP_WORDS: Record<SkipReason, string> = {
  large: 'A very large file',
  folder: 'A new folder of dependencies, or with thousands of files',
  repository: 'A repository of its own',
  unreadable: 'It cannot be read',
};

export const ChangedFile = z.object({
  path: z.string(),
  change: z.enum(['create', 'edit', 'delete']),
  movedFrom: z.string().nullable(),
  added: z.number(),
  removed: z.number(),
  /** The lines of a unified diff, from its first `@@` on. Null for a binary or very large change. */
  diff: z.array(z.string()).nullable(),
  /** Git's ids for its content. */
  blobs: z.object({ before: z.string().nullable(), after: z.string().nullable() }).optional(),
  /** Present when whether it can be run has changed. */
  executable: z.boolean().optional(),
  /** A merge or a rebase has left it in conflict. */
  conflicted: z.boolean().optional(),
  /** Its content was not read, and no checkpoint holds it. A folder's path ends in a slash. */
  skipped: SkipReason.optional(),
  /** It differs only in git's index. */
  stagedOnly: z.boolean().optional(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const Changes = z.object({
  /** The top folder of the checkout, which the paths start from. */
  root: z.string(),
  base: z.string(),
  head: z.string(),
  /** The commits since the base, newest first, each as its short id and subject. */
  commits: z.array(z.string()),
  /** The base's commits under those that no remote has. A push takes them along. */
  unpushedBase: z.array(z.string()),
  uncommitted: z.number(),
  uncommittedFiles: z.array(z.string()),
  files: z.array(ChangedFile),
  /** Names exactly this state: the branch, its commits and the content of every file. */
  fingerprint: z.string(),
});
export type Changes = z.infer<typeof Changes>;

export const Merge = z.object({ branch: z.string(), commit: z.string() });
export type Merge = z.infer<typeof Merge>;

export const lossesByHeading = ({ tasks, commits, uncommitted, ignored }: Losses): [string, string[]][] =>
  Object.entries({
    'Tasks that depend on it': tasks,
    'Unmerged commits': commits,
    'Uncommitted files': uncommitted,
    'Ignored files': ignored,
  }).filter(([, items]) => items.length > 0);

export const describeLosses = (losses: Losses): string =>
  lossesByHeading(losses)
    .map(([heading, items]) => `${heading}: ${listed(items)}.`)
    .join('\n');
