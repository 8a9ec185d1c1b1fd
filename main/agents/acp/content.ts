import * as z from 'zod';
import type { FileChange } from '../../../shared/features/approvals/model';
import { fileChange } from '../file-change';

const Diff = z.object({
  type: z.literal('diff'),
  path: z.string(),
  oldText: z.string().nullish(),
  newText: z.string(),
});
const Text = z.object({ type: z.literal('content'), content: z.object({ text: z.string() }) });

export const diffsIn = (content: unknown[]): z.infer<typeof Diff>[] =>
  content.flatMap((part) => Diff.safeParse(part).data ?? []);

/** The diffs and the text in a tool call's content. Both agents give a new file an empty old text. */
export function readContent(content: unknown[]): { files: FileChange[]; text: string } {
  return {
    files: diffsIn(content).map(({ path, oldText, newText }) => fileChange(path, oldText || null, newText)),
    text: content.flatMap((part) => Text.safeParse(part).data?.content.text ?? []).join('\n'),
  };
}
