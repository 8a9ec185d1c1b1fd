import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { PastConversation } from '../../../shared/features/sessions/model';
import { nullIfMissing, parseJson, readFirstLines } from '../../foundation/files/files';
import { LineTail } from '../../foundation/files/line-tail';
import { firstPrompt } from '../log';
import { decodeTranscript } from './log';
import { UserRecord } from './records';

// The first prompt comes after some settings, and its title soon after.
const OPENING_BYTES = 256 * 1024;
const ENDING_BYTES = 256 * 1024;
const Place = z.object({ cwd: z.string(), isSidechain: z.boolean().optional() });
const Title = z.object({ aiTitle: z.string() });
const Continuation = z.object({ type: z.literal('continued-in'), continuedInSessionId: z.string().regex(/^[\w-]+$/) });

const projectFolder = (configHome: string, cwd: string): string =>
  join(configHome, 'projects', cwd.replace(/[^A-Za-z0-9]/g, '-'));

const isThere = async (path: string): Promise<boolean> => (await stat(path).catch(nullIfMissing)) !== null;

/** Null until its first prompt. It is searched for, since a resumed conversation stays where it began. */
export async function findTranscript(configHome: string, nativeId: string): Promise<string | null> {
  const projects = (await readdir(join(configHome, 'projects')).catch(nullIfMissing)) ?? [];
  for (const path of projects.map((project) => join(configHome, 'projects', project, `${nativeId}.jsonl`))) {
    if (await isThere(path)) return path;
  }
  return null;
}

export async function transcriptPath(configHome: string, cwd: string, nativeId: string): Promise<string> {
  const usual = join(projectFolder(configHome, cwd), `${nativeId}.jsonl`);
  return (await isThere(usual)) ? usual : ((await findTranscript(configHome, nativeId)) ?? usual);
}

/** The conversation that this one went on as when it moved to the background, unless it was taken up again since. */
async function continuationOf(transcript: string): Promise<string | undefined> {
  let next: string | undefined;
  await new LineTail(transcript, { lookBack: ENDING_BYTES }).read((line) => {
    if (line.includes('"continued-in"')) next = parseJson(line, Continuation)?.continuedInSessionId ?? next;
    else if (line.includes('"origin"') && parseJson(line, UserRecord)?.origin) next = undefined;
  });
  return next;
}

export async function findResumable(nativeId: string, configHome: string, seen: string[] = []): Promise<string | null> {
  const transcript = seen.includes(nativeId) ? null : await findTranscript(configHome, nativeId);
  if (transcript === null) return null;
  const next = await continuationOf(transcript);
  return (next && (await findResumable(next, configHome, [...seen, nativeId]))) || nativeId;
}

export async function listPast(cwd: string, configHome: string): Promise<Omit<PastConversation, 'agent'>[]> {
  const folder = projectFolder(configHome, cwd);
  const found = [];
  const names = (await readdir(folder).catch(nullIfMissing)) ?? [];
  for (const name of names.filter((each) => each.endsWith('.jsonl'))) {
    const lines = await readFirstLines(join(folder, name), OPENING_BYTES);
    const prompt = firstPrompt(lines, decodeTranscript);
    // Different folders can have the same project name. Older versions kept subagents' logs here too.
    const place = lines.flatMap((line) => (line.includes('"cwd"') && parseJson(line, Place)) || [])[0];
    if (!prompt || place?.cwd !== cwd || place.isSidechain) continue;
    const title = parseJson(lines.find((line) => line.includes('"ai-title"')) ?? '', Title)?.aiTitle ?? prompt.text;
    found.push({ nativeId: basename(name, '.jsonl'), title, at: Math.round((await stat(join(folder, name))).mtimeMs) });
  }
  return found;
}
