import { JOB_AGENT } from '../../../shared/features/sessions/model';
import { platform } from '../../platform/platform';
import { Unsupported } from '../../platform/unsupported';
import type { AgentAdapter } from '../adapter';
import { ownProgram } from '../own-program';

export const JOB_VARIABLES = { command: 'WHEELHOUSE_JOB_COMMAND', log: 'WHEELHOUSE_JOB_LOG' };
export const exitFileOf = (log: string): string => `${log}.exit`;

// The `bash` on the PATH of Windows leads into WSL.
export const JOB_SHELL = platform.shell.posix instanceof Unsupported ? 'cmd' : 'bash';

/** Holds a job's terminal, so that watching, restoring and stopping it are a session's. Nobody can choose it as an agent. */
export const job: AgentAdapter = {
  name: JOB_AGENT,
  label: JOB_SHELL,
  description: '',
  installHint: `Jobs need ${JOB_SHELL}.`,
  modes: {},
  askMode: null,
  markers: null,
  configHome: null,
  icon: 'terminal',
  stopSignals: ['SIGTERM'],
  program: () => JOB_SHELL,
  plan: (request) => ownProgram('job-runner', { shell: request.command[0] }, request),
  watch: () => ({ refresh: () => Promise.resolve(), dispose: () => undefined }),
};
