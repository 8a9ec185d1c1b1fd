// Claude Code's tool calls and their results, as the conversation shows them.
import * as z from 'zod';
import type { FileChange } from '../../../shared/features/approvals/model';
import { PlanStep, type Entry, type ToolCall } from '../../../shared/features/transcripts/model';
import { diffOf, fileChange } from '../file-change';

/** Each tool's kind, and the field of its input that says most about a call. */
const TOOLS: Record<string, [kind: string, field: string]> = {
  Bash: ['execute', 'command'],
  PowerShell: ['execute', 'command'],
  Read: ['read', 'file_path'],
  Write: ['edit', 'file_path'],
  Edit: ['edit', 'file_path'],
  MultiEdit: ['edit', 'file_path'],
  NotebookEdit: ['edit', 'notebook_path'],
  Grep: ['search', 'pattern'],
  Glob: ['search', 'pattern'],
  WebSearch: ['search', 'query'],
  WebFetch: ['fetch', 'url'],
  Agent: ['subagent', 'description'],
  Task: ['subagent', 'description'],
};

const { status: Status } = PlanStep.shape;

/** Read from the result, since a call may be refused. Earlier versions write the whole list each time. */
const ToDoChange = z.object({
  toolUseResult: z.union([
    z
      .object({ newTodos: z.array(z.object({ content: z.string(), status: Status })) })
      .transform(({ newTodos }): Entry => ({
        type: 'plan',
        steps: newTodos.map(({ content: text, status }) => ({ text, status })),
      })),
    z
      .object({ task: z.object({ id: z.string(), subject: z.string(), status: Status.default('pending') }) })
      .transform(({ task: { id, subject: text, status } }): Entry => ({ type: 'step', id, text, status })),
    z
      .object({ taskId: z.string(), statusChange: z.object({ to: z.string() }) })
      .transform(({ taskId: id, statusChange }): Entry => ({
        type: 'step',
        id,
        status: Status.safeParse(statusChange.to).data,
      })),
  ]),
});

export const toDoChangeIn = (record: unknown): Entry[] =>
  [ToDoChange.safeParse(record).data?.toolUseResult ?? []].flat();

const Questions = z.object({ questions: z.array(z.object({ question: z.string() })) });

export function callEntries(id: string, name: string, input: Record<string, unknown>): Entry[] {
  const call = (kind: string, title: string): Entry => ({
    type: 'tool',
    call: { id, kind, title, status: 'in_progress' },
  });
  if (['TodoWrite', 'TaskCreate', 'TaskUpdate'].includes(name)) return [call('other', 'Update the to-do list')];
  if (name === 'ExitPlanMode' && typeof input.plan === 'string')
    return [{ type: 'message', text: input.plan, messageId: id }, call('other', 'Carry out this plan')];
  const questions = name === 'AskUserQuestion' ? Questions.safeParse(input).data?.questions : undefined;
  if (questions) return [call('other', questions.map(({ question }) => question).join(' '))];
  const [kind = 'other', field = ''] = Object.hasOwn(TOOLS, name) ? (TOOLS[name] ?? []) : [];
  const subject = input[field];
  const tool = name.replace(/^mcp__(.+?)__/, '$1: ');
  return [call(kind, typeof subject === 'string' ? subject : `${tool} ${JSON.stringify(input)}`)];
}

const Hunk = z.object({
  oldStart: z.number(),
  oldLines: z.number(),
  newStart: z.number(),
  newLines: z.number(),
  lines: z.array(z.string()),
});

/** What the record of a result says beside the text that the model is given. */
export const ResultDetails = z.object({
  toolUseResult: z
    .object({
      type: z.string().optional(),
      filePath: z.string().optional(),
      content: z.unknown().optional(),
      structuredPatch: z.array(Hunk).optional(),
      agentId: z.string().optional(),
      isAsync: z.boolean().optional(),
    })
    .catch({}),
  toolDenialKind: z.string().optional().catch(undefined),
  permissionDecision: z.object({ decision: z.string(), source: z.string() }).optional().catch(undefined),
});
type ResultDetails = z.infer<typeof ResultDetails>;

function filesIn({
  type,
  filePath,
  content,
  structuredPatch,
}: ResultDetails['toolUseResult']): FileChange[] | undefined {
  if (filePath === undefined || !structuredPatch) return undefined;
  if (type === 'create' && typeof content === 'string') return [fileChange(filePath, null, content)];
  return [{ path: filePath, change: 'edit', diff: diffOf(structuredPatch) }];
}

/** The errors of a call that was interrupted, whose command was killed, or whose MCP server or session went away. */
const CUT_OFF =
  /^The user doesn't want.*stopped while running|^Exit code (129|137|143|144)\b|^(MCP error -32000: )?Connection closed|^\[Tool call interrupted/;

export function callResult(id: string, output: string, failed: boolean, details: ResultDetails): ToolCall {
  const { toolUseResult: result, toolDenialKind, permissionDecision } = details;
  const { decision, source = '' } = permissionDecision ?? {};
  const cutOff = failed && CUT_OFF.test(output);
  return {
    id,
    status: failed ? 'failed' : 'completed',
    cutOff: cutOff || undefined,
    // For a subagent in the background, the text is only instructions for the model.
    output: result.isAsync ? undefined : output,
    files: filesIn(result),
    subagent: result.agentId,
    permission: !cutOff && (toolDenialKind !== undefined || decision === 'reject') ? 'deny' : undefined,
    decidedIn: source.startsWith('user') ? 'terminal' : source === 'config' ? 'settings' : undefined,
  };
}
