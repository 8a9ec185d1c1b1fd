import { Tabs } from 'radix-ui';
import { PhoneSettings } from '../phone/PhoneSettings';
import { InfoDialog, openDialog } from '../ui/Dialog';
import { AgentSettings } from './AgentSettings';
import { GeneralSettings } from './GeneralSettings';
import { IntegrationSettings } from './IntegrationSettings';
import { TerminalSettings } from './TerminalSettings';
import './settings.css';

const PAGES = {
  General: <GeneralSettings />,
  Terminals: <TerminalSettings />,
  Agents: <AgentSettings comeBack={(): unknown => openSettings('Agents')} />,
  Integrations: <IntegrationSettings comeBack={(): unknown => openSettings('Integrations')} />,
  Phone: <PhoneSettings comeBack={(): unknown => openSettings('Phone')} />,
};

export function openSettings(page: keyof typeof PAGES = 'General'): Promise<void> {
  return openDialog(
    <InfoDialog title="Settings">
      <Tabs.Root defaultValue={page}>
        <Tabs.List className="tabs" aria-label="Settings">
          {Object.keys(PAGES).map((name) => (
            <Tabs.Trigger key={name} value={name}>
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {Object.entries(PAGES).map(([name, content]) => (
          <Tabs.Content key={name} value={name} className="settings-page" tabIndex={-1}>
            {content}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </InfoDialog>,
  );
}
