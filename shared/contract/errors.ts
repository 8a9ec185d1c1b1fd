export interface Failure {
  code: string;
  message: string;
  details?: unknown;
}

/** An expected failure: a stable code, and a sentence that says what to do next. Anything else thrown is a bug. */
export class CockpitError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly details?: unknown,
  ) {
    super(message);
  }
}

export const keyConflict = (): CockpitError =>
  new CockpitError('KEY_CONFLICT', 'That key was already used for a different request. Use a new key.');

const SYSTEM_LIMITS: Record<string, string> = {
  EMFILE: 'Wheelhouse has reached its limit on open files. Raise "ulimit -n", then start it again.',
  ENFILE: 'This machine has reached its limit on open files. Close some programs, then try again.',
  EAGAIN: 'No more processes can be started. End some, or raise "ulimit -u".',
};

export function toFailure(error: unknown): Failure {
  if (error instanceof CockpitError) return { code: error.code, message: error.message, details: error.details };
  const limit = error instanceof Error && 'code' in error && SYSTEM_LIMITS[String(error.code)];
  if (limit) return { code: 'SYSTEM_LIMIT', message: limit };
  return { code: 'INTERNAL', message: error instanceof Error ? error.message : String(error) };
}

/** Whether a write's link to its host was cut. Repeating it with the same key then finds out what came of it. */
export function isSafeToRepeat(error: unknown): boolean {
  const { code, details } = toFailure(error);
  return code === 'OUTCOME_UNKNOWN' && typeof details === 'object' && details !== null && 'key' in details;
}

/** A schema's complaints, each with the field that it is about. */
export function describeIssues({ issues }: { issues: { path: PropertyKey[]; message: string }[] }): string[] {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
}
