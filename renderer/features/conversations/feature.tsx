import { History, Link, Play, ShieldCheck } from 'lucide-react';
import { canDo } from '../../../shared/features/sessions/model';
import { globalAction, type Feature } from '../../app';
import { useReplica } from '../../data';
import { Button } from '../../ui';
import { openAdoption } from './AdoptDialog';
import { confirmMove } from './background';
import { FoundNotice } from './FoundNotice';
import { IdentityBadge, openIdentity } from './Identity';
import { openImport } from './ImportDialog';
import { LostAccessNotice, resume, resumeAll, ResumeAllNotice, ResumeButton } from './resume';

export const conversations: Feature = {
  actions: { adopt: { icon: Link, run: () => openAdoption() }, 'resume-all': { icon: Play, run: resumeAll } },
  menus: {
    'rail.header': () => [globalAction('adopt')],
    session: (session) => [
      canDo(session, 'resume') && { label: 'Resume', icon: Play, run: () => resume(session) },
      canDo(session, 'verify') && { label: 'Identity…', icon: ShieldCheck, run: () => openIdentity(session.id) },
    ],
    outcome({ sessionId }) {
      const session = useReplica.getState().sessions[sessionId ?? ''];
      const canResume = session && canDo(session, 'resume') && session.process !== 'reaped' && !session.failure;
      return [canResume && { label: 'Resume', icon: Play, letter: 'G', run: () => resume(session) }];
    },
    workspace: (workspace) => [
      { label: 'Import past conversations…', icon: History, run: () => openImport(workspace) },
    ],
    host: ({ name, state }) => [
      state === 'connected' && { label: `Adopt from your tmux on ${name}…`, icon: Link, run: () => openAdoption(name) },
    ],
  },
  slots: {
    'rail.notices': () => (
      <>
        <LostAccessNotice />
        <ResumeAllNotice />
        <FoundNotice />
      </>
    ),
    'composer.status': IdentityBadge,
    'session.limited': ({ session: { background, host } }) =>
      background && <Button run={() => confirmMove(background, host)}>Move here…</Button>,
    'session.ended': ResumeButton,
    'agents.footer': ({ workspace }) => (
      <>
        <Button look="quiet" run={() => openAdoption(workspace.host)}>
          <Link />
          Adopt from your tmux…
        </Button>
        <Button look="quiet" run={() => openImport(workspace)}>
          <History />
          Import past conversations…
        </Button>
      </>
    ),
  },
};
