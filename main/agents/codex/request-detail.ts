import * as z from 'zod';
import type { FileChange, RequestDetail } from '../../../shared/features/approvals/model';
import { overwriting } from '../file-change';
import type { Answer } from '../requests';
import type { Item } from './protocol';

const Command = z.object({
  command: z.string(),
  reason: z.string().nullish(),
  additionalPermissions: z.unknown().optional(),
  networkApprovalContext: z.unknown().optional(),
});
/** Under some settings, Codex asks to call an MCP tool, or to install a server, in the form of a question. */
const PERMISSION_QUESTION = /^(mcp_tool_call_approval|skill_mcp_dependency_install)/;
const Questions = z.object({
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string() })).nullish(),
    }),
  ),
});

/** Other elicitations are forms, which are left to the terminal. */
const McpCall = z.object({
  serverName: z.string(),
  _meta: z.object({
    codex_approval_kind: z.literal('mcp_tool_call'),
    tool_name: z.string(),
    tool_params: z.unknown().optional(),
  }),
});

export const MCP = 'mcpServer/elicitation/request';
export const COMMAND = 'item/commandExecution/requestApproval';
export const PATCH = 'item/fileChange/requestApproval';
export const QUESTION = 'item/tool/requestUserInput';

export function toFileChange({ path, kind, diff }: NonNullable<Item['changes']>[number]): FileChange {
  const lines = diff === '' ? [] : diff.replace(/\n$/, '').split('\n');
  if (kind.type === 'update') return { path, change: 'edit', movedTo: kind.move_path ?? undefined, diff: lines };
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
    return item?.changes && !params.grantRoot
      ? {
          kind: 'edit',
          files: item.changes.map(toFileChange),
          description: Command.shape.reason.safeParse(params.reason).data ?? undefined,
        }
      : null;
  if (method === MCP) {
    const call = McpCall.safeParse(params).data;
    if (!call) return null;
    return { kind: 'tool', tool: call._meta.tool_name, server: call.serverName, input: call._meta.tool_params ?? {} };
  }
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
            ...(PERMISSION_QUESTION.test(id) && { approves: true as const }),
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

/** Codex adds a file over one that is there, and deletes one whatever it holds by then. */
export async function againstDisk(detail: RequestDetail, item: Item | undefined): Promise<RequestDetail> {
  if (detail.kind !== 'edit' || !item?.changes) return detail;
  const files = item.changes.map(async (change): Promise<FileChange> => {
    const { path, kind, diff } = change;
    if (kind.type === 'update') return toFileChange(change);
    return kind.type === 'add' ? overwriting(path, diff) : { ...(await overwriting(path, '')), change: 'delete' };
  });
  return { ...detail, files: await Promise.all(files) };
}

/** `decline` refuses the call and lets the turn go on; `cancel` ends the turn too. */
export function replyFor(detail: RequestDetail, { decision, answers, stop }: Answer): object {
  if (detail.kind === 'tool') return decision === 'allow' ? { action: 'accept', content: {} } : { action: 'decline' };
  if (detail.kind !== 'question') return { decision: decision === 'allow' ? 'accept' : stop ? 'cancel' : 'decline' };
  return {
    answers: Object.fromEntries(
      answers?.map((answer, index) => [detail.questions[index]?.id, { answers: [answer] }]) ?? [],
    ) as object,
  };
}
