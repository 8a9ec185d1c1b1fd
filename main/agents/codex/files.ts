import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { PastConversation } from '../../../shared/features/sessions/model';
import { nullIfMissing, parseJson, readFirstLines } from '../../foundation/files/files';
import { firstPrompt } from '../log';
import { decodeRollout } from './log';

// The first line holds the whole system prompt, and the first message comes after more of the like.
const OPENING_BYTES = 256 * 1024;
const MAX_SEARCHED_ROLLOUTS = 2_000;

const Meta = z.object({ payload: z.object({ id: z.string(), cwd: z.string(), thread_source: z.string().nullish() }) });
const Fork = z.object({
  payload: z.object({ history_base: z.object({ thread_id: z.string(), end_byte_offset: z.number() }) }),
});
const IndexEntry = z.object({ id: z.string(), thread_name: z.string() });

export const locksFolder = (configHome: string): string => join(configHome, 'thread-writer-locks');
export const lockFile = (configHome: string, id: string): string => join(locksFolder(configHome), `${id}.lock`);
export const daemonSocket = (configHome: string): string =>
  join(configHome, 'app-server-control', 'app-server-control.sock');

/** Newest first. */
async function listRollouts(configHome: string): Promise<string[]> {
  const folder = join(configHome, 'sessions');
  const names = (await readdir(folder, { recursive: true }).catch(nullIfMissing)) ?? [];
  return names
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .reverse()
    .map((name) => join(folder, name));
}

/** A rewind begins a new file, whose name has a second id after the thread's. */
export const isRolloutOf = (path: string, id: string): boolean =>
  path.replace(/(_[\da-f-]+)?\.jsonl$/, '.jsonl').endsWith(`-${id}.jsonl`);

/** The thread's files, oldest first. */
export async function findRollouts(configHome: string, id: string): Promise<string[]> {
  return (await listRollouts(configHome)).filter((path) => isRolloutOf(path, id)).reverse();
}

/** The thread's latest file. Null until its first turn. */
export async function findRollout(configHome: string, id: string): Promise<string | null> {
  return (await findRollouts(configHome, id)).at(-1) ?? null;
}

/** Oldest first, since the file that it was forked from may be a fork too. */
export async function findInherited(path: string, configHome: string): Promise<{ path: string; size: number }[]> {
  const parts: { path: string; size: number }[] = [];
  for (;;) {
    const [first = ''] = await readFirstLines(parts[0]?.path ?? path, OPENING_BYTES);
    const base = parseJson(first, Fork)?.payload.history_base;
    const parent = base && (await listRollouts(configHome)).find((each) => each.endsWith(`${base.thread_id}.jsonl`));
    if (!parent || parts.some((part) => part.path === parent)) return parts;
    parts.unshift({ path: parent, size: base.end_byte_offset });
  }
}

export async function isSubagentRollout(path: string): Promise<boolean> {
  return parseJson((await readFirstLines(path, OPENING_BYTES))[0] ?? '', Meta)?.payload.thread_source === 'subagent';
}

export async function threadNames(configHome: string): Promise<Map<string, string>> {
  const lines =
    (await readFile(join(configHome, 'session_index.jsonl'), 'utf8').catch(nullIfMissing))?.split('\n') ?? [];
  return new Map(
    lines.flatMap((line) => parseJson(line, IndexEntry) ?? []).map(({ id, thread_name: name }) => [id, name]),
  );
}

export async function listPast(cwd: string, configHome: string): Promise<Omit<PastConversation, 'agent'>[]> {
  const names = await threadNames(configHome);
  const found = [];
  for (const path of (await listRollouts(configHome)).slice(0, MAX_SEARCHED_ROLLOUTS)) {
    const lines = await readFirstLines(path, OPENING_BYTES);
    const meta = parseJson(lines[0] ?? '', Meta)?.payload;
    if (meta?.cwd !== cwd || meta.thread_source === 'subagent') continue;
    const title = names.get(meta.id) ?? firstPrompt(lines, decodeRollout)?.text ?? 'Codex';
    found.push({ nativeId: meta.id, title, at: Math.round((await stat(path)).mtimeMs) });
  }
  return found;
}
