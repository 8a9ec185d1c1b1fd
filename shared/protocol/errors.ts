import type { Merged, PartOf } from './contracts';

/** The codes that belong to no one feature, and what each means. */
export const COMMON_ERRORS = {
  INVALID_COMMAND: 'The command line is wrong: an unknown command or flag, or a missing argument.',
  INVALID_INPUT: 'A value is wrong, or past its limit. The message names it.',
  TOO_LARGE: 'Something is past a limit on size or number.',
  NAME_TAKEN: 'That name is already in use.',
  NOT_SUPPORTED: 'This agent, session or system cannot do that.',
  DECLINED: 'You answered no when the command asked whether to go on.',
  UNAUTHORIZED: 'The token is missing, or this cockpit does not know it.',
  FORBIDDEN: 'This caller may not do that. A command typed inside a session counts as an agent’s.',
  UNKNOWN_COMMAND: 'The running cockpit has no such command. It may be an older version.',
  PROTOCOL_MISMATCH: 'The cockpit speaks another version of the protocol.',
  DISCONNECTED: 'The connection closed before the answer came.',
  WAIT_TIMEOUT: 'A wait reached its `--timeout`. The work goes on.',
  KEY_CONFLICT: 'That `--key` was already used with other input.',
  OUTCOME_UNKNOWN: 'A crash or a lost link cut the call off. Check whether it took effect.',
  CURSOR_EXPIRED: 'The events after that cursor have been deleted.',
  CURSOR_AHEAD: 'That cursor is past the newest event. It may be from another cockpit.',
  ALREADY_STREAMING: 'This connection already follows events.',
  NOT_RUNNING: 'No cockpit is running on this data folder.',
  ALREADY_RUNNING: 'Another cockpit is running on this data folder.',
  NOT_BUILT: 'The native modules are not built for this Node. The message has the command that builds them.',
  SERVICE_FAILED: 'The service manager refused, or the service’s file was edited or is for another data folder.',
  SOCKET_PATH_TOO_LONG: 'The data folder’s path is too long for a socket. Set `WHEELHOUSE_HOME` to a shorter one.',
  DATA_FOLDER_UNUSABLE: 'The data folder cannot be made or written to.',
  PORT_UNAVAILABLE: 'The port cannot be used. Choose another with `--port`.',
  ADDRESS_UNAVAILABLE: 'This machine does not have that network address.',
  SYSTEM_LIMIT: 'A system limit, such as `ulimit -n`, was reached. The message names it.',
  INTERNAL: 'An unexpected failure. The log has the details.',
  DISK_FULL: 'The data folder’s disk is too full to make changes.',
  STORE_DAMAGED: 'The database is damaged. The next start sets it aside and begins a new one.',
  STORE_UNKNOWN: 'The database is from a newer version, or is not ours, so it was not opened.',
  STORE_READ_ONLY: 'The database is from a newer version, so it is only read.',
};
export type ErrorCode = keyof typeof COMMON_ERRORS | keyof Merged<PartOf<'errors'>>;

export interface Failure {
  code: ErrorCode;
  message: string;
  details?: unknown;
}

const IS_EXPECTED = Symbol.for('wheelhouse.CockpitError');

/** An expected failure: a stable code, and a sentence that says what to do next. Anything else thrown is a bug. */
export class CockpitError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: unknown,
  ) {
    super(message);
  }

  get [IS_EXPECTED](): true {
    return true;
  }
}

const SYSTEM_LIMITS: Record<string, string> = {
  EMFILE: 'Wheelhouse has reached its limit on open files. Raise "ulimit -n", then start it again.',
  ENFILE: 'This machine has reached its limit on open files. Close some programs, then try again.',
  EAGAIN: 'No more processes can be started. End some, or raise "ulimit -u".',
};

/** Not `instanceof`: the CLI and the commands that it loads later each have a copy of the class. */
const isExpected = (error: unknown): error is CockpitError => error instanceof Error && IS_EXPECTED in error;

export function toFailure(error: unknown): Failure {
  if (isExpected(error)) return { code: error.code, message: error.message, details: error.details };
  const limit = error instanceof Error && 'code' in error && SYSTEM_LIMITS[String(error.code)];
  if (limit) return { code: 'SYSTEM_LIMIT', message: limit };
  return { code: 'INTERNAL', message: error instanceof Error ? error.message : String(error) };
}

/** Whether a write's link to its host was cut. Repeating it with the same key then finds out what came of it. */
export function isSafeToRepeat(error: unknown): boolean {
  const { code, details } = toFailure(error);
  return code === 'OUTCOME_UNKNOWN' && typeof details === 'object' && details !== null && 'key' in details;
}
