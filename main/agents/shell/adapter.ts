import { inBackground } from '../../foundation/log/log';
import { platform } from '../../platform/platform';
import { listProcesses, readProcess } from '../../platform/processes';
import type { AgentAdapter } from '../adapter';
import { withArguments } from '../identity/verify';
import type { AgentWatcher, WatchedSession } from '../watcher';

// A command that is still running by then is worth naming the session after.
const LONG_COMMAND_MS = 1_000;

async function titleAfterForegroundCommand(session: WatchedSession): Promise<void> {
  const root = await readProcess(session.terminal.incarnation.root.pid);
  if (!root || root.foregroundGroup <= 0 || root.foregroundGroup === root.group) return;
  const leader = (await listProcesses()).find((info) => info.pid === root.foregroundGroup);
  // The shell itself leads the foreground while it shows its prompt.
  if (!leader || leader.parentPid === root.pid) return;
  const text = (await withArguments(leader)).args.join(' ');
  if (text.trim()) session.report({ title: { text, source: 'agent' } });
}

function watchShell(session: WatchedSession): AgentWatcher {
  let timer: NodeJS.Timeout | undefined;
  return {
    refresh: () => Promise.resolve(),
    onKeys(keys) {
      if (!/[\r\n]/.test(keys)) return;
      clearTimeout(timer);
      timer = setTimeout(() => inBackground('name a shell', titleAfterForegroundCommand(session)), LONG_COMMAND_MS);
    },
    dispose: () => clearTimeout(timer),
  };
}

export const shell: AgentAdapter = {
  name: 'shell',
  label: 'Shell',
  description: 'Your login shell, in the workspace’s folder.',
  installHint: 'Set SHELL to an installed shell.',
  modes: {},
  askMode: null,
  markers: null,
  configHome: null,
  icon: 'terminal',
  isShell: true,
  // An interactive shell ignores SIGTERM; a hang-up is what closing its window sends.
  stopSignals: ['SIGHUP', 'SIGTERM'],
  program: (environment) => platform.shell.loginShell(environment),
  plan: ({ command, prompt }) => ({
    argv: [...command, ...platform.shell.interactiveArguments(command[0] ?? '', prompt)],
  }),
  watch: watchShell,
};
