import * as z from 'zod';
import type { Rpc } from './rpc';

export const MODES = {
  'read-only': 'Asks before acting',
  'workspace-write': 'Writes in the workspace',
  'danger-full-access': 'Full access',
  never: 'Never asks',
};

/** Codex's built-in permission profile for each mode that is a sandbox. */
const PERMISSIONS: Record<string, string> = {
  'read-only': ':read-only',
  'workspace-write': ':workspace',
  'danger-full-access': ':danger-full-access',
};

const approvalPolicy = (mode: string): string => (mode === 'never' ? 'never' : 'on-request');

export function modeArguments(mode: string | null): string[] {
  if (mode === null) return [];
  return [
    '-c',
    `approval_policy="${approvalPolicy(mode)}"`,
    ...(mode in PERMISSIONS ? ['-c', `sandbox_mode="${mode}"`] : []),
  ];
}

export async function setThreadMode(rpc: Rpc, threadId: string, mode: string): Promise<void> {
  await rpc.call(
    'thread/settings/update',
    { threadId, approvalPolicy: approvalPolicy(mode), permissions: PERMISSIONS[mode] },
    z.unknown(),
  );
}
