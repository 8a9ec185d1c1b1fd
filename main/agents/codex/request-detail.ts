import { z } from 'zod';
import type { FileChange, RequestDetail } from '../../../shared/model/approval';
import type { Answer } from '../requests';
import type { Item } from './protocol';

const Command = z.object({
  command: z.string(),
  reason: z.string().nullish(),
  additionalPermissions: z.unknown().optional(),
  networkApprovalContext: z.unknown().optional(),
});
const Questions = z.object({
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string() })).nullish(),
    }),
  ),
});

export const COMMAND = 'item/commandExecution/requestApproval';
export const PATCH = 'item/fileChange/requestApproval';
export const QUESTION = 'item/tool/requestUserInput';

function toFileChange({ path, kind, diff }: NonNullable<Item['changes']>[number]): FileChange {
  const lines = diff === '' ? [] : diff.replace(/\n$/, '').split('\n');
  if (kind.type === 'update')
    return { path, change: 'edit', diff: kind.move_path ? [`\\ Moved to ${kind.move_path}`, ...lines] : lines };
  // For a whole file Codex gives the content, not a diff.
  const added = kind.type === 'add';
  const range = added ? `-0,0 +1,${lines.length}` : `-1,${lines.length} +0,0`;
  return {
    path,
    change: added ? 'create' : 'delete',
    diff: [`@@ ${range} @@`, ...lines.map((line) => (added ? '+' : '-') + line)],
  };
}

/** Null when a card could not show the whole of it. `item` holds a patch's diff. */
export function describeRequest(
  method: string,
  params: Record<string, unknown>,
  item: Item | undefined,
): RequestDetail | null {
  if (method === PATCH)
    return item?.changes && !params.grantRoot ? { kind: 'edit', files: item.changes.map(toFileChange) } : null;
  if (method === QUESTION) {
    const questions = Questions.safeParse(params).data?.questions;
    return questions
      ? {
          kind: 'question',
          questions: questions.map(({ id, question, options }) => ({
            id,
            text: question,
            options: options ?? [],
            multiple: false,
          })),
        }
      : null;
  }
  const run = Command.safeParse(params).data;
  if (!run) return null;
  const { command, reason, ...rest } = run;
  return {
    kind: 'command',
    command,
    description: reason ?? null,
    options: Object.fromEntries(Object.entries(rest).filter(([, value]) => value)),
  };
}

/** `decline` refuses the call and lets the turn go on. */
export function replyFor(detail: RequestDetail, { decision, answers }: Answer): object {
  if (detail.kind !== 'question') return { decision: decision === 'allow' ? 'accept' : 'decline' };
  return {
    answers: Object.fromEntries(
      answers?.map((answer, index) => [detail.questions[index]?.id, { answers: [answer] }]) ?? [],
    ) as object,
  };
}
