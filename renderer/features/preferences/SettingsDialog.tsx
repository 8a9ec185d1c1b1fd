import { Tabs } from 'radix-ui';
import { Suspense } from 'react';
import { registry } from '../../app';
import { InfoDialog, openDialog, TabList } from '../../ui';
import './settings.css';

export function openSettings(tab = 'General'): Promise<void> {
  const tabs = [...registry().settings];
  return openDialog(
    <InfoDialog title="Settings">
      <Tabs.Root defaultValue={tab}>
        <TabList label="Settings" tabs={tabs.map(([name]) => [name, name])} />
        {tabs.map(([name, View]) => (
          <Tabs.Content key={name} value={name} className="settings-page" tabIndex={-1}>
            <Suspense>
              <View reopen={() => openSettings(name)} />
            </Suspense>
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </InfoDialog>,
  );
}
