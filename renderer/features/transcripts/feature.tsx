import { Download, MessagesSquare, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { panelFor, showPanel, showSession, useCanSplit, type Feature } from '../../app';
import { cockpit, useReplica } from '../../data';
import { IconButton, saveFile, type Action } from '../../ui';
import { ConversationPanel } from './ConversationPanel';
import { Meters } from './Meters';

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

const converses = (session: Session): boolean =>
  session.shows === 'transcript' || panelFor(session, 'conversation') !== session.id;

export const transcripts: Feature = {
  panels: { transcript: { View: ConversationPanel } },
  menus: {
    session: (session) => [
      session.shows === 'transcript'
        ? shellAction(session)
        : converses(session) && {
            label: 'Open its conversation beside it',
            icon: MessagesSquare,
            run: () => showSession(session.id, 'conversation', { beside: true }),
          },
      converses(session) && {
        label: 'Export its conversation…',
        icon: Download,
        run: async () => saveFile(await cockpit.call('session.transcript', { session: session.id })),
      },
    ],
  },
  slots: { 'panel.buttons': ShellButton, 'composer.status': Meters },
};
