import { randomUUID } from 'node:crypto';
import { watchThroughHooks } from '../hooks/hook-watcher';
import type { AgentAdapter } from '../adapter';

export const practice: AgentAdapter = {
  name: 'practice',
  label: 'Practice agent',
  description: 'Built in, with no model and no account. It asks to run the shell commands you give it.',
  installHint: null,
  modes: { ask: 'Asks before acting', auto: 'Runs without asking' },
  askMode: 'ask',
  markers: null,
  stopSignals: ['SIGTERM'],
  locate: (_environment, folder) => Promise.resolve(folder.launcher),
  plan({ program, mode, prompt }) {
    const nativeId = randomUUID();
    const options = [`--session-id=${nativeId}`, `--launcher=${program}`, ...(mode ? [`--mode=${mode}`] : [])];
    return {
      argv: [program, 'practice-agent', ...options, ...(prompt ? [`--prompt=${prompt}`] : [])],
      nativeId,
      configHome: null,
    };
  },
  watch: watchThroughHooks,
};
