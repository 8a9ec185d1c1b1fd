import { resolve } from 'node:path';
import * as z from 'zod';
import type { Access, Grant, RequestDetail } from '../../../shared/features/approvals/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { platform } from '../../platform/platform';
import { currentText, overwriting } from '../file-change';
import type { Answer } from '../requests';
import { diffsIn, readContent } from './content';
import type { HeldRequest } from './holder-protocol';

const Command = z.looseObject({
  command: z.string(),
  description: z.string().optional(),
  workdir: z.string().optional(),
  cwd: z.string().optional(),
  directory: z.string().optional(),
});
const Plan = z.looseObject({ plan: z.string() });
/** OpenCode's patches, whose diffs do not show that a file is deleted or moved. */
const Patch = z.object({ files: z.array(z.object({ type: z.string() })) });

/** OpenCode asks this before the request about the call itself. */
const OutsideAccess = z.union([z.object({ parentDir: z.string() }), z.object({ directories: z.array(z.string()) })]);
const OutsideRead = z.object({ parentDir: z.string(), filepath: z.string() });
const Fetch = z.object({ url: z.string() });
const Content = z.object({ content: z.string() });
const Replacement = z.union([z.object({ old_string: z.string().min(1) }), z.object({ old_str: z.string().min(1) })]);
const PURPOSES: Record<string, string> = {
  read: ' to read',
  search: ' to search',
  edit: ' to write',
  execute: ' for a command',
};

type Described<Detail = RequestDetail> = { detail: Detail; cwd: string };
type CommandDetail = Extract<RequestDetail, { kind: 'command' }>;

function describeCommand(
  { toolCall, inputUnknown }: HeldRequest,
  text: string,
  cwd: string,
): Described<CommandDetail> | null {
  const { title, rawInput } = toolCall;
  const run = Command.safeParse(rawInput).data;
  if (run) {
    const { command, description = null, workdir, cwd: named, directory, ...rest } = run;
    // Copilot repeats the command, split into its parts.
    delete rest.commands;
    const options = inputUnknown ? { ...rest, folder: 'not reported, and may be another' } : rest;
    return {
      detail: { kind: 'command', command, description, options },
      cwd: resolve(cwd, workdir ?? named ?? directory ?? ''),
    };
  }
  // A title is prose, except from Gemini CLI, which gives the command there and its folder in a note like these.
  if (!title || rawInput !== undefined) return null;
  const here = `[current working directory ${cwd}]`;
  const [plain, description = null] = (text.startsWith(here) && /^(?: \((.*)\))?$/.exec(text.slice(here.length))) || [];
  if (plain !== undefined) return { detail: { kind: 'command', command: title, description, options: {} }, cwd };
  // With a second bracket, there is no telling where the folder's name ends.
  const [, folder, note = null] = /^\[in ([^\]]+)\](?: \(([^\]]*)\))?$/.exec(text) ?? [];
  if (folder)
    return { detail: { kind: 'command', command: title, description: note, options: {} }, cwd: resolve(cwd, folder) };
  if (!text.startsWith(here) && !text.startsWith('[in ')) return null;
  return { detail: { kind: 'command', command: title, description: null, options: { folder: text } }, cwd };
}

function accessOf({ toolCall: { kind, rawInput }, callKind }: HeldRequest): Access | undefined {
  const fetch = kind === 'fetch' && Fetch.safeParse(rawInput).data;
  if (fetch) return { kind: 'fetch', url: fetch.url };
  const read =
    kind === 'other' && (callKind === 'read' || callKind === 'search') && OutsideRead.safeParse(rawInput).data;
  return read ? { kind: 'read', paths: [read.filepath] } : undefined;
}

/** What a card shows. A call that is not wholly a command, an edit or a plan is shown as the agent gave it. */
export function describeRequest(held: HeldRequest, cwd: string): Described {
  const { kind, title, rawInput, locations, content } = held.toolCall;
  const { files, text } = readContent(content ?? []);
  const command = kind === 'execute' && describeCommand(held, text, cwd);
  // On Windows, these agents run their commands in PowerShell.
  if (command)
    return typeof platform.shell.posix === 'string'
      ? command
      : { ...command, detail: { ...command.detail, shell: 'powershell' } };

  const paths = (locations ?? []).map(({ path }) => resolve(cwd, path));
  const changes = files.map((file) => ({ ...file, path: resolve(cwd, file.path) }));
  const showsAll =
    paths.every((path) => changes.some((change) => change.path === path)) &&
    !Patch.safeParse(rawInput).data?.files.some(({ type }) => type !== 'add' && type !== 'update');
  const description = text || undefined;
  if (kind === 'edit' && changes.length > 0 && showsAll)
    return { detail: { kind: 'edit', files: changes, description }, cwd };

  const plan = kind === 'switch_mode' && (Plan.safeParse(rawInput).data?.plan ?? text);
  if (plan) return { detail: { kind: 'plan', text: plan }, cwd };
  const access = accessOf(held);
  if (kind === 'other' && OutsideAccess.safeParse(rawInput).success) {
    const tool = `a folder outside its own${PURPOSES[held.callKind ?? ''] ?? ''}`;
    return { detail: { kind: 'tool', tool, input: rawInput, description, access }, cwd };
  }
  if (rawInput !== undefined)
    return { detail: { kind: 'tool', tool: title || kind || 'a tool', input: rawInput, description, access }, cwd };
  // With no input, the title is all that says what it does, and may be a whole sentence.
  const input = { title, ...(paths.length > 0 && { paths }), ...(files.length > 0 && { files }) };
  return { detail: { kind: 'tool', tool: kind && kind !== 'other' ? kind : 'a tool', input, description }, cwd };
}

/**
 * Gives the detail for the files as they are now. A diff's texts may be the whole file or a part of it. The whole is
 * written over whatever is there by then; a part is replaced in place, so that diff stays true.
 */
export function redescriber({ toolCall }: HeldRequest, detail: RequestDetail): () => Promise<RequestDetail> {
  const diffs = diffsIn(toolCall.content ?? []);
  const whole = new Set<string>();
  return async () => {
    if (detail.kind !== 'edit') return detail;
    const files = detail.files.map(async (file, index) => {
      const { oldText, newText = '' } = diffs[index] ?? {};
      if (Replacement.safeParse(toolCall.rawInput).success) return file;
      if (!oldText || Content.safeParse(toolCall.rawInput).success || oldText === (await currentText(file.path)))
        whole.add(file.path);
      return whole.has(file.path) ? overwriting(file.path, newText) : file;
    });
    return { ...detail, files: await Promise.all(files) };
  };
}

/**
 * An agent's "always" does not say what it changes, and Gemini CLI's switches its mode. So they are offered only where
 * the request is itself about the mode, or cannot be allowed just once.
 */
export function grantsIn({ toolCall, options }: HeldRequest): Grant[] {
  if (toolCall.kind !== 'switch_mode' && options.some(({ kind }) => kind === 'allow_once')) return [];
  return options
    .filter(({ kind }) => kind === 'allow_always')
    .map(({ optionId, name }) => ({ id: optionId, label: `Choose its lasting option “${name}”` }));
}

/** By kind, never by place or id. With no one-time refusal on offer, the request is cancelled instead. */
export function optionFor({ options }: HeldRequest, { decision, grant }: Answer): string | null {
  const once = options.find(({ kind }) => kind === (decision === 'allow' ? 'allow_once' : 'reject_once'));
  const optionId = grant ?? once?.optionId ?? null;
  if (optionId !== null || decision === 'deny') return optionId;
  throw new CockpitError(
    'NOT_SUPPORTED',
    'The agent offers no way to allow this just once. Choose its offer, or deny it.',
  );
}
