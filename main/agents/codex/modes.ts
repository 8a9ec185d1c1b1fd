export const MODES = {
  'read-only': 'Asks before acting',
  'workspace-write': 'Writes in the workspace',
  'danger-full-access': 'Full access',
  never: 'Never asks',
};

export function modeSettings(mode: string | null): string[] {
  if (mode === null) return [];
  return mode === 'never' ? ['approval_policy="never"'] : ['approval_policy="on-request"', `sandbox_mode="${mode}"`];
}

export const modeName = (approvalPolicy: unknown, sandbox: string | undefined): string | undefined =>
  approvalPolicy === 'never' ? 'never' : sandbox;
