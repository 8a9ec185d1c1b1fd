import './settings.css';
import { type ReactElement, type ReactNode, useCallback, useState } from 'react';
import type { Profile } from '../../shared/model/agent';
import type { Preferences } from '../../shared/model/preferences';
import { cockpit, refreshAgents } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';
import { chime } from '../queue/chime';
import { agentIcon } from '../sessions/agent-icon';
import { InfoDialog, openDialog } from '../ui/Dialog';
import { ListRow } from '../ui/ListRow';
import { displayPath } from '../ui/paths';
import { Switch } from '../ui/Switch';
import { attempt, showToast } from '../ui/Toasts';
import { useLoaded, WhenLoaded } from '../ui/use-loaded';
import { ProfileDialog } from './ProfileDialog';

const IDLE_CHOICES = [0, 15, 60, 240, 1440];

const setPreferences = (changes: Partial<Preferences>): void => attempt(() => cockpit.call('preferences.set', changes));
const editProfile = (existing?: Profile): void =>
  void openDialog(<ProfileDialog existing={existing} />).then(openSettings);

function Section({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="field" aria-label={title}>
      <span>{title}</span>
      {children}
    </section>
  );
}

function profileActions(profile: Profile): Record<string, () => unknown> {
  const { name } = profile;
  const check = (): Promise<void> =>
    cockpit.call('profile.check', { name }).then(() => showToast('note', `The health check of ${name} passed.`));
  return {
    ...(profile.check.length > 0 && { Check: check }),
    Edit: () => editProfile(profile),
    Remove: () => cockpit.call('profile.remove', { name }),
  };
}

function SettingsDialog(): ReactElement {
  const { theme, reapIdleMinutes, notifications, sound } = useCockpit((state) => state.preferences);
  const agents = useCockpit((state) => state.agents);
  const [permission, setPermission] = useState(Notification.permission);
  const home = useCockpit((state) => state.status?.home ?? '');
  const lists = useLoaded(
    useCallback(() => Promise.all([cockpit.call('profile.list', {}), cockpit.call('plugin.list', {})]), []),
    agents,
  );

  return (
    <InfoDialog title="Settings">
      <div className="two-columns">
        <label className="field">
          <span>Theme</span>
          <select
            className="input"
            value={theme}
            onChange={({ target }) => setPreferences({ theme: target.value as Preferences['theme'] })}
          >
            <option value="system">As the system</option>
            <option value="light">Light</option>
            <option value="dark">Dark</option>
          </select>
        </label>
        <label className="field">
          <span>Stop hidden, idle agents until needed</span>
          <select
            className="input"
            value={reapIdleMinutes}
            onChange={({ target }) => setPreferences({ reapIdleMinutes: Number(target.value) })}
          >
            {[...new Set([...IDLE_CHOICES, reapIdleMinutes])].map((minutes) => (
              <option key={minutes} value={minutes}>
                {minutes === 0 ? 'Never' : minutes > 60 ? `After ${minutes / 60} hours` : `After ${minutes} minutes`}
              </option>
            ))}
          </select>
        </label>
      </div>
      <Section title="When an agent needs you">
        <div className="two-columns">
          <Switch
            label={permission === 'denied' ? 'Notify me (blocked by this browser)' : 'Notify me'}
            on={notifications && permission === 'granted'}
            onChange={(on) => {
              setPreferences({ notifications: on });
              if (on) void Notification.requestPermission().then(setPermission);
            }}
          />
          <Switch
            label="Play a sound"
            on={sound}
            onChange={(on) => {
              setPreferences({ sound: on });
              if (on) chime();
            }}
          />
        </div>
      </Section>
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
                    actions={profileActions(profile)}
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
    </InfoDialog>
  );
}

export const openSettings = (): Promise<void> => openDialog(<SettingsDialog />);
