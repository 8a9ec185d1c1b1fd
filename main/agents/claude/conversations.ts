import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { PastConversation } from '../../../shared/model/session';
import { parseJson, readFirstLines } from '../../system/files';
import { UserRecord } from './turn-reader';

// The first prompt comes after some settings, and its title soon after.
const OPENING_BYTES = 256 * 1024;
const Title = z.object({ aiTitle: z.string() });

const projectFolder = (configHome: string, cwd: string): string =>
  join(configHome, 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'));

/** Null until its first prompt. It is searched for, since a resumed conversation stays where it began. */
export async function findTranscript(configHome: string, nativeId: string): Promise<string | null> {
  const projects = await readdir(join(configHome, 'projects')).catch(() => []);
  return projects.map((project) => join(configHome, 'projects', project, `${nativeId}.jsonl`)).find(existsSync) ?? null;
}

export async function transcriptPath(configHome: string, cwd: string, nativeId: string): Promise<string> {
  const usual = join(projectFolder(configHome, cwd), `${nativeId}.jsonl`);
  return existsSync(usual) ? usual : ((await findTranscript(configHome, nativeId)) ?? usual);
}

export async function listPast(cwd: string, configHome: string): Promise<Omit<PastConversation, 'agent'>[]> {
  const folder = projectFolder(configHome, cwd);
  const found = [];
  for (const name of (await readdir(folder).catch(() => [])).filter((each) => each.endsWith('.jsonl'))) {
    const lines = await readFirstLines(join(folder, name), OPENING_BYTES);
    const prompt = lines
      .map((line) => (line.includes('"origin"') ? parseJson(line, UserRecord) : null))
      .find((record) => record?.origin);
    // Different folders can have the same project name.
    if (prompt?.cwd !== cwd) continue;
    const title =
      parseJson(lines.find((line) => line.includes('"ai-title"')) ?? '', Title)?.aiTitle ?? prompt.message.content;
    found.push({ nativeId: basename(name, '.jsonl'), title, at: Math.round((await stat(join(folder, name))).mtimeMs) });
  }
  return found;
}
