import { readlink, symlink } from 'node:fs/promises';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Installer, LauncherSpec, Shell, Sockets } from './contract';
import { shellQuote } from './run';
import { SLEEPING_SERVER } from './sleeping-server';
import { peerPid, type PeerOption } from './socket-peer';

// What Linux and macOS share.

export const posixShell: Shell = {
  posix: '/bin/sh',
  tmux: 'tmux',
  nullDevice: '/dev/null',
  loginShell: (environment) => environment.SHELL || userInfo().shell || '/bin/sh',
  interactiveArguments: (program, command) =>
    command ? ['-ilc', `${command}\nexec ${shellQuote(program)} -l`] : ['-l'],
  baseEnvironment: (inherited) => inherited,
  terminalStreams: () => [0, 1, 2],
  quotePath: shellQuote,
  // With `exec`, the hook is the agent's own child, so its parent pid names the agent even after it has ended.
  hookCommand: (launcher, words) => ({ command: `exec ${shellQuote(launcher)} ${words.join(' ')}` }),
  launcherCommand: (command, args) => ({ command, args }),
};

/** The kernel silently cuts a longer path short. */
export const unixSockets = (maxPathBytes: number, peerOption: PeerOption): Sockets => ({
  areFiles: true,
  maxPathBytes,
  address: (file) => file,
  peerOf: (socket) => peerPid(socket, peerOption),
});

/** Uses the first of `runtimes` that is still there, and failing that any Node. */
function launcherScript({ home, bin, standalone, runtimes }: LauncherSpec): string {
  const choices = runtimes.map(
    ({ binary, programs }) =>
      `[ -x "$binary" ] || { binary=${shellQuote(binary)}; script=${shellQuote(join(programs, 'cli.js'))}; }`,
  );
  return `#!/bin/sh
# Written by Wheelhouse at each start. The variable makes Electron's binary act as Node.
export ELECTRON_RUN_AS_NODE=1
[ -n "$WHEELHOUSE_HOME" ] || export WHEELHOUSE_HOME=${shellQuote(home)}
binary=
${choices.join('\n')}
case "$1" in
  ${standalone.join('|')}) script=${shellQuote(bin)}/$1.mjs; shift ;;
esac
[ -x "$binary" ] || { [ -f "$script" ] && binary=$(command -v node); } || {
  echo 'wheelhouse: The app was moved or removed. Start it once, and this command works again.' >&2
  exit 1
}
case "$script" in
  */mcp.mjs) exec /bin/sh -c ${shellQuote(SLEEPING_SERVER)} "$0" "$binary" "$script" "$@" ;;
esac
exec "$binary" "$script" "$@"
`;
}

export const posixInstaller: Installer = {
  launcherName: 'wheelhouse',
  launcherScript,
  appMayMove: false,
  commandPath: () => join(homedir(), '.local', 'bin', 'wheelhouse'),
  link: (path, launcher) => symlink(launcher, path),
  isLinkTo: async (path, launcher) => (await readlink(path)) === launcher,
};
