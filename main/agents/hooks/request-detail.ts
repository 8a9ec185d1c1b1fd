import { resolve } from 'node:path';
import * as z from 'zod';
import type { Access, FileChange, RequestDetail } from '../../../shared/features/approvals/model';
import { currentText, fileChange } from '../file-change';
import type { AgentRequest } from '../requests';

// Strict: input that we do not understand is shown as it is, never summarised.
const Command = z.looseObject({ command: z.string(), description: z.string().optional() });
const Write = z.strictObject({ file_path: z.string(), content: z.string() });
const Edit = z.strictObject({
  file_path: z.string(),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});
export const Questions = z.looseObject({
  questions: z
    .array(
      z.object({
        question: z.string(),
        multiSelect: z.boolean().default(false),
        options: z.array(z.object({ label: z.string(), description: z.string().default('') })),
      }),
    )
    .min(1),
});
const Plan = z.looseObject({ plan: z.string() });
const Fetch = z.looseObject({ url: z.string() });
const Read = z.looseObject({ file_path: z.string() });
const Search = z.looseObject({ path: z.string(), pattern: z.string(), glob: z.string().default('') });
/** A glob that could leave the folder that is searched. */
const LEAVES_FOLDER = /\.\.|(^|[{,(|])[/~]|\\|:/;

function accessOf(tool: string, input: unknown): Access | undefined {
  const fetch = tool === 'WebFetch' && Fetch.safeParse(input).data;
  if (fetch) return { kind: 'fetch', url: fetch.url };
  const read = tool === 'Read' && Read.safeParse(input).data;
  if (read) return { kind: 'read', paths: [read.file_path] };
  const search = (tool === 'Glob' || tool === 'Grep') && Search.safeParse(input).data;
  if (!search || LEAVES_FOLDER.test(tool === 'Glob' ? search.pattern : search.glob)) return undefined;
  return { kind: 'read', paths: [search.path] };
}

async function describeChange(tool: string, input: unknown, cwd: string): Promise<FileChange | null> {
  const change = tool === 'Write' ? Write.safeParse(input).data : tool === 'Edit' ? Edit.safeParse(input).data : null;
  if (!change) return null;
  const path = resolve(cwd, change.file_path);
  const before = await currentText(path);
  if (before === undefined) return null;
  if ('content' in change) return fileChange(path, before, change.content);
  const { old_string: old, new_string: replacement } = change;
  if (old === '') return before ? null : fileChange(path, before, replacement);
  // An agent may match more loosely, as with line ends. Then the file is no guide to what it will write.
  if (!before?.includes(old)) return null;
  const after = change.replace_all ? before.replaceAll(old, () => replacement) : before.replace(old, () => replacement);
  return fileChange(path, before, after);
}

/** What a card shows for a tool call, by the tool names of the hook protocol. */
export async function describeRequest(
  { tool, input }: Pick<AgentRequest, 'tool' | 'input'>,
  cwd: string,
): Promise<RequestDetail> {
  const run = tool === 'Bash' || tool === 'PowerShell' ? Command.safeParse(input).data : undefined;
  if (run) {
    const { command, description = null, ...options } = run;
    return { kind: 'command', command, description, options, ...(tool === 'PowerShell' && { shell: 'powershell' }) };
  }
  const plan = tool === 'ExitPlanMode' ? Plan.safeParse(input).data : undefined;
  if (plan) return { kind: 'plan', text: plan.plan };
  const asked = tool === 'AskUserQuestion' ? Questions.safeParse(input).data : undefined;
  if (asked) {
    const questions = asked.questions.map(({ question, multiSelect, options }) => ({
      id: question,
      text: question,
      options,
      multiple: multiSelect,
    }));
    return { kind: 'question', questions };
  }
  const change = await describeChange(tool, input, cwd);
  if (change) return { kind: 'edit', files: [change] };
  const [, server, name = tool] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  return { kind: 'tool', tool: name, server, input, access: accessOf(tool, input) };
}
