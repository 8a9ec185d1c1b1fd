import { type ReactElement, useCallback } from 'react';
import type { Profile } from '../../shared/model/agent';
import { cockpit, refreshAgents } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { agentIcon } from '../sessions/agent-icon';
import { ListRow } from '../ui/ListRow';
import { displayPath } from '../ui/paths';
import { showToast } from '../ui/Toasts';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { Section } from './Section';

type EditProfile = (existing?: Profile) => void;

function profileActions(profile: Profile, editProfile: EditProfile): Record<string, () => unknown> {
  const { name } = profile;
  const check = (): Promise<void> =>
    cockpit.call('profile.check', { name }).then(() => showToast('note', `The health check of ${name} passed.`));
  return {
    ...(profile.check.length > 0 && { Check: check }),
    Edit: () => editProfile(profile),
    Remove: () => cockpit.call('profile.remove', { name }),
  };
}

export function AgentSettings({ editProfile }: { editProfile: EditProfile }): ReactElement {
  const agents = useCockpit((state) => state.agents);
  const home = useCockpit((state) => state.status?.home ?? '');
  const lists = useLoaded(
    useCallback(() => Promise.all([cockpit.call('profile.list', {}), cockpit.call('plugin.list', {})]), []),
    agents,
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
      <WhenLoaded loaded={lists} meanwhile="Loading…">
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
                    actions={profileActions(profile, editProfile)}
                  />
                ))}
                <ListRow
                  title="New profile"
                  detail="An agent with its own command, environment or account, or any ACP agent."
                  actions={{ 'Add…': () => editProfile() }}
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
                  actions={{ 'Read again': refreshAgents }}
                />
              </ul>
            </Section>
          </>
        )}
      </WhenLoaded>
    </>
  );
}
