import { fields } from '../../contract/print';
import { paragraphs } from '../../lib/text';
import { SKIP_WORDS, type ChangedFile, type Worktree, WorktreeStatus } from './model';

/** Why a file has no lines to show. */
export function whyNoDiff({ diff, skipped, stagedOnly, added, removed }: ChangedFile): string {
  if (skipped) return `${SKIP_WORDS[skipped]}, so it is not shown and no checkpoint holds it.`;
  if (stagedOnly) return 'The file is as it was committed, but another version of it is staged.';
  return diff ? 'No line differs.' : added + removed > 0 ? 'Too large to show.' : 'A binary or very large file.';
}

export const modeChangeOf = ({ executable }: ChangedFile): string | null =>
  executable === undefined ? null : executable ? 'now executable' : 'no longer executable';

export function showFiles(files: ChangedFile[]): string {
  function heading(file: ChangedFile): string {
    const { path, movedFrom, change, conflicted, added, removed } = file;
    const facts = [conflicted ? 'conflict' : change, modeChangeOf(file), `+${added} −${removed}`].filter(Boolean);
    return `── ${movedFrom === null ? path : `${movedFrom} → ${path}`} (${facts.join(', ')})`;
  }
  return (
    paragraphs(
      ...files.map((file) => [heading(file), ...(file.diff?.length ? file.diff : [whyNoDiff(file)])].join('\n')),
    ) || 'No changes.'
  );
}

export function showStatus(status: WorktreeStatus | null): string {
  if (!status) return '';
  const { added, removed, uncommitted, ahead, behind, conflicts, operation, merged } = status;
  if (merged) return 'merged';
  const parts = [
    added + removed > 0 && `+${added} −${removed}`,
    uncommitted > 0 && `${uncommitted} uncommitted`,
    ahead > 0 && `${ahead} ahead`,
    behind > 0 && `${behind} behind`,
    operation ? `${operation} in progress` : conflicts.length > 0 && 'would conflict',
  ];
  return parts.filter(Boolean).join(', ') || 'no changes';
}

export const showWorktree = ({ id, path, branch, baseBranch, status, port, problem, pullRequest }: Worktree): string =>
  fields({
    Worktree: path,
    Id: id,
    Branch: branch,
    From: baseBranch,
    Status: showStatus(status) || null,
    Conflicts: status?.conflicts.join(', ') || null,
    Port: port?.toString(),
    Problem: problem,
    'Pull request': pullRequest,
  });
