import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { nullIfMissing, replaceFile } from '../files/files';

export function newToken(): string {
  return randomBytes(32).toString('base64url');
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** Names a state that the operator was shown, short enough to type. */
export const fingerprintOf = (...state: unknown[]): string => sha256(JSON.stringify(state)).slice(0, 12);

/** A secret that stays the same from one start to the next. */
export async function lastingSecret(path: string): Promise<string> {
  const stored = (await readFile(path, 'utf8').catch(nullIfMissing))?.trim();
  if (stored) return stored;
  const secret = newToken();
  await replaceFile(path, secret);
  return secret;
}
