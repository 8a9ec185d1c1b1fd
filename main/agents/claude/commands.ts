import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Choice } from '../../../shared/features/agents/model';
import type { SlashCommand } from '../../../shared/features/turns/model';
import { readBytes } from '../../foundation/files/line-pages';

/** Its own aliases, each of which means the latest of that family. */
export const MODELS: Choice[] = [
  { value: 'opus', name: 'Opus' },
  { value: 'fable', name: 'Fable' },
  { value: 'sonnet', name: 'Sonnet' },
  { value: 'haiku', name: 'Haiku' },
];

// It lists its commands only on its screen. These are the common ones, and any other can be typed.
const BUILT_IN: SlashCommand[] = [
  { name: 'compact', description: 'Summarise the conversation, to free context' },
  { name: 'clear', description: 'Start a new conversation' },
  { name: 'init', description: 'Write a CLAUDE.md for this project' },
  { name: 'branch', description: 'Go on in a copy of this conversation' },
  { name: 'security-review', description: 'Look for security faults in the changes' },
  { name: 'context', description: 'Show what fills the context', needsTerminal: true },
  { name: 'usage', description: 'Show cost and plan limits', needsTerminal: true },
  { name: 'model', description: 'Choose the model', needsTerminal: true },
  { name: 'rewind', description: 'Go back to an earlier message', needsTerminal: true },
  { name: 'resume', description: 'Switch to another conversation', needsTerminal: true },
  { name: 'permissions', description: 'Edit its own rules', needsTerminal: true },
  { name: 'memory', description: 'Edit its memory files', needsTerminal: true },
  { name: 'mcp', description: 'Manage MCP servers', needsTerminal: true },
  { name: 'config', description: 'Change its settings', needsTerminal: true },
  { name: 'status', description: 'Show its version, account and settings', needsTerminal: true },
  { name: 'login', description: 'Log in', needsTerminal: true },
];

const HEAD_BYTES = 4_096;

async function described(name: string, path: string): Promise<SlashCommand[]> {
  const head = await readBytes(path, 0, HEAD_BYTES).catch(() => null);
  const description = /^description: *["']?(?![>|])(.*?)["']?\s*$/m.exec(head?.toString() ?? '')?.[1] ?? '';
  return head ? [{ name, description }] : [];
}

async function customIn(folder: string): Promise<SlashCommand[]> {
  const files = await readdir(join(folder, 'commands'), { recursive: true }).catch(() => []);
  const skills = await readdir(join(folder, 'skills')).catch(() => []);
  const found = await Promise.all([
    ...files
      .filter((file) => file.endsWith('.md'))
      .map((file) =>
        described(join(dirname(file), basename(file, '.md')).replace(/[\\/]/g, ':'), join(folder, 'commands', file)),
      ),
    ...skills.map((name) => described(name, join(folder, 'skills', name, 'SKILL.md'))),
  ]);
  return found.flat();
}

/** The project's and the user's commands and skills, then its own. */
export async function listCommands(cwd: string, configHome: string): Promise<SlashCommand[]> {
  const all = [...(await customIn(join(cwd, '.claude'))), ...(await customIn(configHome)), ...BUILT_IN];
  return all.filter(({ name }, index) => all.findIndex((each) => each.name === name) === index);
}
