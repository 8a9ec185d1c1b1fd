import { useCallback, type ReactElement } from 'react';
import type { Profile } from '../../shared/features/agents/model';
import { cockpit, refreshAgents } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { setDraft } from '../drafts/store';
import { agentIcon } from '../sessions/agent-icon';
import { ListRow } from '../ui/ListRow';
import { showToast } from '../ui/Toasts';
import { confirmFirst } from '../ui/confirm';
import { displayPath } from '../ui/paths';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { editProfile, profileDraft } from './ProfileDialog';
import { Section } from './Section';

const confirmRemove = (name: string): Promise<void> =>
  confirmFirst(
    `Remove the profile “${name}”?`,
    'Its command, arguments and environment are deleted. Running sessions go on, and schedules that use it will fail.',
    'Remove',
    () => cockpit.call('profile.remove', { name }).then(() => setDraft(profileDraft(name), null)),
  );

function profileActions(profile: Profile, comeBack: () => unknown): Record<string, () => unknown> {
  const { name } = profile;
  const check = (): Promise<void> =>
    cockpit.call('profile.check', { name }).then(() => showToast('note', `The health check of ${name} passed.`));
  return {
    ...(profile.check.length > 0 && { Check: check }),
    Edit: () => editProfile(profile).then(comeBack),
    'Remove…': () => confirmRemove(name).then(comeBack),
  };
}

/** Its dialogs take the place of the settings, which `comeBack` opens again. */
export function AgentSettings({ comeBack }: { comeBack: () => unknown }): ReactElement {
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
                    actions={profileActions(profile, comeBack)}
                  />
                ))}
                <ListRow
                  title="New profile"
                  detail="An agent with its own command, environment or account, or any ACP agent."
                  actions={{ 'Add…': () => editProfile().then(comeBack) }}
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
