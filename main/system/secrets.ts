import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { replaceFile } from './files';

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** A secret that stays the same from one start to the next. */
export async function lastingSecret(path: string): Promise<string> {
  const stored = (await readFile(path, 'utf8').catch(() => '')).trim();
  if (stored) return stored;
  const secret = newToken();
  await replaceFile(path, secret);
  return secret;
}
