import { fields } from '../../contract/print';
import { paragraphs } from '../../lib/text';
import type { ChangedFile, Worktree } from './model';

export function showFiles(files: ChangedFile[]): string {
  const heading = ({ path, movedFrom, change, added, removed }: ChangedFile): string =>
    `── ${movedFrom === null ? path : `${movedFrom} → ${path}`} (${change}, +${added} −${removed})`;
  return (
    paragraphs(
      ...files.map((file) => [heading(file), ...(file.diff ?? ['Binary, or too large to show.'])].join('\n')),
    ) || 'No changes.'
  );
}

export const showWorktree = ({ id, path, branch, baseBranch, problem, pullRequest }: Worktree): string =>
  fields({ Worktree: path, Id: id, Branch: branch, From: baseBranch, Problem: problem, 'Pull request': pullRequest });
