import { Download, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { showPanel, useCanSplit, type Feature } from '../../app';
import { cockpit, useReplica } from '../../data';
import { IconButton, saveFile, type Action } from '../../ui';
import { TranscriptPanel } from './TranscriptPanel';

/** Reuses the shell that was opened for the session before, while that runs. */
async function openShellBeside({ ref, cwd, host }: Session): Promise<void> {
  const title = `Shell for ${ref}`;
  const existing = Object.values(useReplica.getState().sessions).find(
    (each) =>
      each.title === title && each.host === host && each.cwd === cwd && each.agent === 'shell' && isRunning(each),
  );
  const shell = existing ?? (await cockpit.at(host).call('session.new', { agent: 'shell', cwd, title }));
  showPanel(shell.id, { beside: true });
}

const shellAction = (session: Session): Action => ({
  label: 'Open a shell beside it',
  icon: SquareTerminal,
  run: () => openShellBeside(session),
});

function ShellButton({ session }: { session: Session }): ReactNode {
  return useCanSplit() && session.shows === 'transcript' && <IconButton {...shellAction(session)} />;
}

export const transcripts: Feature = {
  panels: { transcript: { View: TranscriptPanel } },
  menus: {
    session: (session) =>
      session.shows === 'transcript'
        ? [
            shellAction(session),
            {
              label: 'Export its transcript…',
              icon: Download,
              run: async () => saveFile(await cockpit.call('session.transcript', { session: session.id })),
            },
          ]
        : [],
  },
  slots: { 'panel.buttons': ShellButton },
};
