import { randomUUID } from 'node:crypto';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import type { SessionId } from '../../../shared/contract/ids';
import { outsideContract } from '../../../shared/features/outside/feature';
import { CockpitError } from '../../../shared/protocol/errors';
import { isInUserTmux } from '../../agents/launch';
import { agentFeature } from '../../core/agents/feature';
import { defineFeature } from '../../core/feature';
import { preferenceFeature } from '../../core/preferences/feature';
import { sessionFeature } from '../../core/sessions/feature';
import { worktreeFeature } from '../../core/worktrees/feature';
import { expandHome } from '../../foundation/files/files';
import { platform } from '../../platform/platform';
import { shellQuote } from '../../platform/run';
import { Unsupported } from '../../platform/unsupported';
import { isNetworkPath, withDrive } from '../../platform/windows-paths';
import { editorCommand, USUAL_EDITORS, type Place } from './editors';
import { chooseProgram, openWindow } from './programs';

const USUAL_TERMINALS = [
  'xdg-terminal-exec',
  'x-terminal-emulator -e',
  'gnome-terminal --',
  'konsole -e',
  'ghostty -e',
  'kitty',
  'alacritty -e',
  'wezterm start --',
  'foot',
  'xterm -e',
];

async function firstFile(paths: string[]): Promise<string | null> {
  for (const path of paths) if ((await stat(path).catch(() => null))?.isFile()) return path;
  return null;
}

/** Where a terminal meets the operator's own files and programs. */
export const outsideFeature = defineFeature({
  name: 'outside',
  contract: outsideContract,
  create({ folder, environment, use }) {
    const { sessions, sessionStore: store, launcher } = use(sessionFeature);
    const { agents } = use(agentFeature);
    const { preferences } = use(preferenceFeature);
    const { worktrees } = use(worktreeFeature);

    async function findFiles(session: string, paths: string[]): Promise<(string | null)[]> {
      const { id, cwd } = store.select(session);
      const folders = [(await sessions.find(id)?.terminal.folder()) ?? cwd, cwd];
      // git marks the two sides of a diff with a/ and b/.
      const spellings = (path: string): string[] => [
        expandHome(path),
        path.replace(/^[ab]\//, ''),
        ...(platform.hasDriveLetters ? [withDrive(path)] : []),
      ];
      const candidates = (path: string): string[] =>
        spellings(path).flatMap((each) =>
          folders.map((base) => resolve(base, each)).filter((file) => !isNetworkPath(file)),
        );
      return Promise.all(paths.map((path) => firstFile(candidates(path))));
    }

    async function terminalRunning(command: string[]): Promise<string[]> {
      const { terminalApp } = preferences.get();
      const own = platform.desktop.inTerminalApp(command);
      if (!terminalApp && !(own instanceof Unsupported)) return own;
      const usual = [environment.TERMINAL && `${environment.TERMINAL} -e`, ...USUAL_TERMINALS];
      return [...(await chooseProgram('terminal app', terminalApp, usual, environment)), ...command];
    }

    async function edit(place: Place | string, cwd: string, title: string): Promise<{ sessionId: SessionId | null }> {
      const usual = [environment.VISUAL, environment.EDITOR, ...USUAL_EDITORS];
      const editor = await chooseProgram('editor', preferences.get().editor, usual, environment);
      const { argv, needsTerminal } = editorCommand(editor, place);
      if (!needsTerminal) {
        await openWindow(argv, cwd, environment);
        return { sessionId: null };
      }
      // The line below is for a POSIX shell, and cmd.exe would act on characters in the file's name.
      if (platform.shell.posix instanceof Unsupported)
        throw new CockpitError('NOT_SUPPORTED', 'On Windows, set an editor with a window of its own in Settings.');
      const prompt = `exec ${argv.map(shellQuote).join(' ')}`;
      return {
        sessionId: (await launcher.start(await agents.choose('shell'), { cwd, title, prompt })).id,
      };
    }

    return {
      handlers: {
        'session.find-files': ({ session, paths }) => findFiles(session, paths),

        'session.open-file': async ({ session, path: given, line, column }) => {
          const { cwd } = store.select(session);
          const [path] = await findFiles(session, [given]);
          if (!path) throw new CockpitError('FILE_NOT_FOUND', `There is no file ${given}.`);
          return edit({ path, line, column }, cwd, basename(path));
        },

        'worktree.edit': ({ worktree }) => {
          const { cwd, branch } = worktrees.store.select(worktree);
          return edit(cwd, cwd, branch);
        },

        'session.open-terminal': async ({ session }) => {
          const { id, launch } = await sessions.requireLive(store.select(session).id);
          if (isInUserTmux(launch) || launch.transcript)
            throw new CockpitError('NOT_SUPPORTED', 'Only a terminal that Wheelhouse started can be opened elsewhere.');
          await openWindow(await terminalRunning([folder.launcher, 'session', 'attach', id]), folder.home, environment);
          return {};
        },

        'session.keep-file': async ({ session, name, content }) => {
          const home = join(folder.attachments, store.select(session).id);
          // Agents tell an image by its extension. The rest of a name from outside is not used.
          const path = join(
            home,
            randomUUID().slice(0, 8) +
              extname(name)
                .replace(/[^.\w]/g, '')
                .slice(0, 16),
          );
          await mkdir(home, { recursive: true, mode: 0o700 });
          await writeFile(path, content, { encoding: 'base64', mode: 0o600 });
          return { path };
        },
      },
    };
  },
});
