import { JOB_AGENT } from '../../../shared/features/sessions/model';
import type { AgentAdapter } from '../adapter';

export const JOB_VARIABLES = { command: 'WHEELHOUSE_JOB_COMMAND', log: 'WHEELHOUSE_JOB_LOG' };
export const exitFileOf = (log: string): string => `${log}.exit`;

// The command comes in a variable, so that it is in no list of processes. Its exit code is written down beside the log,
// where it outlasts tmux too.
const SCRIPT = `
log=$${JOB_VARIABLES.log}
{
  "$1" -o pipefail -c 'eval "unset ${JOB_VARIABLES.command} ${JOB_VARIABLES.log}; $${JOB_VARIABLES.command}"' bash </dev/null
  echo $? >"$log.exit"
} 2>&1 | NODE_OPTIONS= "$WHEELHOUSE_CLI" job-log "$log"
read -r code <"$log.exit"
exit "\${code:-1}"`;

/** Holds a job's terminal, so that watching, restoring and stopping it are a session's. Nobody can choose it as an agent. */
export const job: AgentAdapter = {
  name: JOB_AGENT,
  label: 'bash',
  description: '',
  installHint: 'Jobs need bash.',
  modes: {},
  askMode: null,
  markers: null,
  configHome: null,
  icon: 'terminal',
  stopSignals: ['SIGTERM'],
  program: () => 'bash',
  plan: ({ command }) => ({ argv: ['/bin/sh', '-c', SCRIPT, 'job', ...command] }),
  watch: () => ({ refresh: () => Promise.resolve(), dispose: () => undefined }),
};
