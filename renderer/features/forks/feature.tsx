import { GitFork } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { Session } from '../../../shared/features/sessions/model';
import { showSession, type Feature } from '../../app';
import { addSessions, cockpit, openForm, useField, useReplica } from '../../data';
import { AgentHealth, findAgent, useLaunchable } from '../../entities';
import { FormDialog, Select, TextField } from '../../ui';

function ForkDialog({ session }: { session: Session }): ReactElement {
  const agents = useLaunchable(session.host);
  const [agent, setAgent] = useState(session.agent);
  const [prompt, setPrompt] = useField('prompt', '');
  const isSame = agent === session.agent;
  async function run(): Promise<void> {
    const input = { session: session.id, agent: isSame ? undefined : agent, prompt: prompt.trim() || undefined };
    const fork = await cockpit.call('session.fork', input);
    addSessions([fork]);
    showSession(fork.id, undefined, { beside: true });
  }
  return (
    <FormDialog
      title={`Fork ${session.title}`}
      submit={{ label: isSame ? 'Fork' : 'Hand over', busyLabel: 'Starting…', run }}
    >
      <Select label="Agent" value={agent} choices={agents} onChange={setAgent} />
      <AgentHealth names={[agent]} host={session.host} />
      <TextField label="First message" placeholder="Optional" rows={3} value={prompt} onChange={setPrompt} autoFocus />
      <p className="muted">
        {isSame
          ? 'The new session goes on from this conversation.'
          : 'It gets a brief of what was asked, said and changed.'}{' '}
        Both sessions work on the same files{session.activity === 'working' ? ', and this one is still working' : ''}.
      </p>
    </FormDialog>
  );
}

export const forks: Feature = {
  menus: {
    session: (session) => [
      findAgent(useReplica.getState(), session.agent, session.host)?.takesTurns && {
        label: 'Fork or hand over…',
        icon: GitFork,
        keywords: 'branch duplicate copy switch agent',
        run: () => openForm(<ForkDialog session={session} />, { owner: session.id, name: 'fork' }),
      },
    ],
  },
};
