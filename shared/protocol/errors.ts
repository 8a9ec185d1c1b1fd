import type { PartOf } from './contracts';

/** The codes that belong to no one feature. */
export const COMMON_ERRORS = [
  ...(['INVALID_COMMAND', 'INVALID_INPUT', 'TOO_LARGE', 'NAME_TAKEN', 'NOT_SUPPORTED', 'DECLINED'] as const),
  ...(['UNAUTHORIZED', 'FORBIDDEN', 'UNKNOWN_COMMAND', 'PROTOCOL_MISMATCH', 'DISCONNECTED', 'WAIT_TIMEOUT'] as const),
  ...(['KEY_CONFLICT', 'OUTCOME_UNKNOWN', 'CURSOR_EXPIRED', 'CURSOR_AHEAD', 'ALREADY_STREAMING'] as const),
  ...([
    'NOT_RUNNING',
    'ALREADY_RUNNING',
    'NOT_BUILT',
    'SERVICE_FAILED',
    'SOCKET_PATH_TOO_LONG',
    'DATA_FOLDER_UNUSABLE',
  ] as const),
  ...(['PORT_UNAVAILABLE', 'ADDRESS_UNAVAILABLE', 'SYSTEM_LIMIT', 'INTERNAL'] as const),
  ...(['DISK_FULL', 'STORE_DAMAGED', 'STORE_UNKNOWN', 'STORE_READ_ONLY'] as const),
];
export type ErrorCode = (typeof COMMON_ERRORS)[number] | PartOf<'errors'>[number];

export interface Failure {
  code: ErrorCode;
  message: string;
  details?: unknown;
}

/** An expected failure: a stable code, and a sentence that says what to do next. Anything else thrown is a bug. */
export class CockpitError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: unknown,
  ) {
    super(message);
  }
}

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
