import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { nullIfMissing, parseJson } from '../../foundation/files/files';
import { LineTail } from '../../foundation/files/line-tail';
import type { Tokens } from '../turn-log';
import { MENTIONS_A_TURN, TurnRecord } from './records';

// Some file systems keep times only to two seconds.
const FILE_TIME_SLACK_MS = 2_000;

export const subagentsFolder = (transcript: string): string => join(transcript.replace(/\.jsonl$/, ''), 'subagents');

/** What one subagent used on the work that one prompt gave it. */
export interface Assignment {
  agentId: string;
  promptId: string | undefined;
  /** By message, since a message has one record for each of its blocks, all with its usage. */
  usage: Map<string, Tokens>;
}

async function assignmentsIn(path: string, agentId: string): Promise<Assignment[]> {
  const assignments: Assignment[] = [];
  await new LineTail(path, { offset: 0 }).read((line) => {
    const record = MENTIONS_A_TURN.test(line) ? parseJson(line, TurnRecord) : null;
    const last = assignments.at(-1);
    // A later prompt can give the same subagent more to do. A tool's result is not such a message.
    const isNew = record?.type === 'user' && (!last || !line.includes('"tool_result"'));
    if (isNew && record.promptId !== last?.promptId)
      assignments.push({ agentId, promptId: record.promptId, usage: new Map() });
    if (record?.type === 'assistant' && record.message.usage) last?.usage.set(record.message.id, record.message.usage);
  });
  return assignments;
}

/** The assignments of the subagents that have worked since a time, and of one more that is named. */
export async function readAssignments(transcript: string, since: number, alsoOf?: string): Promise<Assignment[]> {
  const folder = subagentsFolder(transcript);
  const assignments = [];
  for (const name of (await readdir(folder, { recursive: true }).catch(nullIfMissing)) ?? []) {
    const agentId = /agent-([\w-]+)\.jsonl$/.exec(name)?.[1];
    if (agentId === undefined) continue;
    const changedAt = (await stat(join(folder, name)).catch(nullIfMissing))?.mtimeMs ?? 0;
    if (agentId === alsoOf || changedAt >= since - FILE_TIME_SLACK_MS)
      assignments.push(...(await assignmentsIn(join(folder, name), agentId)));
  }
  return assignments;
}
