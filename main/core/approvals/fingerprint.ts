import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { sha256 } from '../../foundation/crypto/secrets';
import type { ApprovalRow } from './approval-row';
import { pathsNamedBy } from './hints';
import { realLocation } from './reach';

const MAX_HASHED_BYTES = 4 * 1024 * 1024;
/** Those of the hook protocol, then ACP's kinds. A card shows their input as it is when no diff can be made of it. */
const WRITING_TOOLS = ['Write', 'Edit', 'MultiEdit', 'NotebookEdit', 'edit', 'delete', 'move'];

type Asked = Pick<ApprovalRow, 'sessionId' | 'binding' | 'cwd' | 'request' | 'detail'>;

/** Tells one request from every other: the session, the asking process and the exact input. */
export function identityOf({ sessionId, binding: { process, nativeId }, cwd, request }: Asked): string {
  return JSON.stringify([
    sessionId,
    process.pid,
    process.start,
    nativeId,
    request.id,
    cwd,
    request.tool,
    request.input,
  ]);
}

/** The files that allowing it would write. Those of a command cannot be known. */
export function filesOf({ detail, request, cwd }: Pick<Asked, 'detail' | 'request' | 'cwd'>): string[] {
  if (detail.kind !== 'edit' && !WRITING_TOOLS.includes(request.tool)) return [];
  return [...new Set(pathsNamedBy(detail).map((path) => resolve(cwd, path)))];
}

/** By content, so that saving a file unchanged changes no card. */
async function stateOf(path: string): Promise<string> {
  try {
    const file = await stat(path);
    if (!file.isFile() || file.size > MAX_HASHED_BYTES) return `${file.ino} ${file.size} ${file.mtimeMs}`;
    return createHash('sha256')
      .update(await readFile(path))
      .digest('hex');
  } catch (error) {
    // Missing, unreadable and so on are each a state of their own.
    return String((error as NodeJS.ErrnoException).code);
  }
}

/** Version 0.1.0's fingerprint covered the request alone, so it says nothing of whether a file has changed. */
export function coversFiles(row: ApprovalRow): boolean {
  const { sessionId, binding, request, cwd } = row;
  const asked = [sessionId, binding.process, binding.nativeId, request.id, cwd, request.tool, request.input];
  return row.fingerprint !== sha256(JSON.stringify(asked));
}

/** Covers the request, and the files that it would write as they are now. */
export async function currentFingerprint(asked: Asked): Promise<string> {
  const files = [];
  for (const path of filesOf(asked)) files.push([await realLocation(path), await stateOf(path)]);
  return sha256(JSON.stringify([identityOf(asked), files]));
}
