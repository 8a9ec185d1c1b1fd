import { readFile, stat } from 'node:fs/promises';
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import type { FileChange } from '../../shared/features/approvals/model';

const MAX_COMPARED_BYTES = 4 * 1024 * 1024;
// Files that differ too much to compare in this time are shown as wholly replaced.
const DIFF_TIMEOUT_MS = 30;

function wholeFileHunk(before: string, after: string): StructuredPatchHunk {
  const marked = (sign: string, text: string): string[] =>
    text === ''
      ? []
      : text
          .replace(/\n$/, '')
          .split('\n')
          .map((line) => sign + line);
  const [removed, added] = [marked('-', before), marked('+', after)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] };
}

export const diffOf = (hunks: StructuredPatchHunk[]): string[] =>
  hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);

/** The change with three lines around each part of it. `before` is null for a new file. */
export function fileChange(path: string, before: string | null, after: string): FileChange {
  const patch = structuredPatch('', '', before ?? '', after, '', '', { context: 3, timeout: DIFF_TIMEOUT_MS });
  const diff = diffOf(patch?.hunks ?? [wholeFileHunk(before ?? '', after)]);
  return { path, change: before === null ? 'create' : 'edit', diff };
}

/** Null when there is no such file; undefined when there is one that we cannot compare with. */
export async function currentText(path: string): Promise<string | null | undefined> {
  try {
    const file = await stat(path);
    return file.isFile() && file.size <= MAX_COMPARED_BYTES ? await readFile(path, 'utf8') : undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? null : undefined;
  }
}

/** What writing `content` over a file would do to it as it is now. */
export async function overwriting(path: string, content: string): Promise<FileChange> {
  const before = await currentText(path);
  return fileChange(path, before === undefined ? '(content that cannot be shown)\n' : before, content);
}
