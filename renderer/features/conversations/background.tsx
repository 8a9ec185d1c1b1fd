import type { ReactElement } from 'react';
import type { FoundAgent } from '../../../shared/features/sessions/model';
import { showSession } from '../../app';
import { cockpit } from '../../data';
import { agentIcon, displayPath } from '../../entities';
import { closeDialog, confirmChoice, ListRow } from '../../ui';

type Background = NonNullable<FoundAgent['background']>;

const ACTIVITY_WORDS: Partial<Record<Background['activity'], string>> = {
  working: 'Working',
  waiting: 'Needs you',
  idle: 'Idle',
};

async function open(id: string, move: boolean, host?: string): Promise<void> {
  const session = await cockpit.at(host).call('session.open-background', { background: id, move });
  closeDialog();
  showSession(session.id);
}

export const confirmMove = (id: string, host?: string): Promise<void> =>
  confirmChoice(
    'Move this session here?',
    'It is stopped in the background, which interrupts any work, and its conversation is resumed here with cards and messages.',
    { label: 'Stop and move', run: () => open(id, true, host) },
  );

export function BackgroundRow({
  found: { agent, cwd, sessionId },
  background: { id, title, activity },
  host,
}: {
  found: FoundAgent;
  background: Background;
  host?: string;
}): ReactElement {
  return (
    <ListRow
      icon={agentIcon(agent)}
      title={title}
      detail={['In the background', ACTIVITY_WORDS[activity], displayPath(cwd, host)].filter(Boolean).join(' · ')}
      actions={{
        [sessionId ? 'Show' : 'Open']: () => open(id, false, host),
        'Move here…': () => confirmMove(id, host),
      }}
    />
  );
}
