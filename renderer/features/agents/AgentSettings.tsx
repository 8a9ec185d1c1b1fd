import type { ReactElement } from 'react';
import type { Profile } from '../../../shared/features/agents/model';
import type { SettingsProps } from '../../app';
import { cockpit, onEvents, refreshAgents, setDraft, useFetched, useReplica } from '../../data';
import { agentIcon, displayPath } from '../../entities';
import { confirmDanger, ListRow, Section, WhenLoaded } from '../../ui';
import { HealthList } from './HealthList';
import { addAcpAgent, editProfile, profileDraft } from './ProfileDialog';

const confirmRemove = (name: string): Promise<void> =>
  confirmDanger(
    `Remove the profile “${name}”?`,
    'Its command, arguments and environment are deleted. Running sessions go on, and schedules that use it will fail.',
    'Remove',
    () => cockpit.call('profile.remove', { name }).then(() => setDraft(profileDraft(name), null)),
  );

function profileActions(profile: Profile, reopen: () => unknown): Record<string, () => unknown> {
  const { name } = profile;
  return {
    Edit: () => editProfile(profile).then(reopen),
    'Remove…': () => confirmRemove(name).then(reopen),
  };
}

export default function AgentSettings({ reopen }: SettingsProps): ReactElement {
  const agents = useReplica((state) => state.agents);
  const home = useReplica((state) => state.status?.home ?? '');
  const lists = useFetched(
    ['profiles and plugins'],
    () => Promise.all([cockpit.call('profile.list', {}), cockpit.call('plugin.list', {})]),
    { staleAfter: onEvents('agents.changed') },
  );

  return (
    <>
      <Section title="Adopted agents">
        <ul className="options">
          {agents
            .filter(({ hooksInstalled, kind }) => hooksInstalled !== null && kind !== 'profile')
            .map(({ name, label, hooksInstalled }) => (
              <ListRow
                key={name}
                icon={agentIcon(name)}
                title={`A hook in ${label}’s own settings`}
                detail={
                  hooksInstalled
                    ? 'Installed. Removing it leaves the rest of the file as it is.'
                    : 'Adds one entry to its settings.json, so that every request of an adopted session is a card.'
                }
                actions={
                  hooksInstalled
                    ? { Remove: () => cockpit.call('agent.remove-hooks', { name }) }
                    : { Install: () => cockpit.call('agent.install-hooks', { name }) }
                }
              />
            ))}
        </ul>
      </Section>
      <WhenLoaded query={lists} loadingText="Loading…">
        {([profiles, plugins]) => (
          <>
            <Section title="Launch profiles">
              <ul className="options">
                {profiles.map((profile) => (
                  <ListRow
                    key={profile.name}
                    icon={agentIcon(profile.agent)}
                    title={profile.name}
                    detail={profile.notes || profile.agent}
                    actions={profileActions(profile, reopen)}
                  />
                ))}
                <ListRow
                  title="New profile"
                  detail="An agent with its own command, environment or account."
                  actions={{ 'Add…': () => editProfile().then(reopen) }}
                />
                <ListRow
                  title="Another ACP agent"
                  detail="Any program that speaks the Agent Client Protocol, by its command."
                  actions={{ 'Add agent…': () => addAcpAgent().then(reopen) }}
                />
              </ul>
            </Section>
            <Section title="Plugins">
              <ul className="options">
                {plugins.map(({ file, name, errors }) => (
                  <ListRow
                    key={file}
                    title={name ?? displayPath(file)}
                    detail={
                      errors.length > 0 ? (
                        <span className="error">Skipped. {errors.join(' · ')}</span>
                      ) : (
                        displayPath(file)
                      )
                    }
                  />
                ))}
                <ListRow
                  title="Add an agent"
                  detail={`Put its JSON manifest in ${displayPath(home)}/plugins.`}
                  actions={{ Refresh: () => refreshAgents().then(() => lists.refetch()) }}
                />
              </ul>
            </Section>
          </>
        )}
      </WhenLoaded>
      <HealthList />
    </>
  );
}
