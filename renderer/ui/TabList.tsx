import { Tabs } from 'radix-ui';
import type { ReactElement } from 'react';

export function TabList({ label, tabs }: { label: string; tabs: [name: string, label: string][] }): ReactElement {
  return (
    <Tabs.List className="tabs" aria-label={label}>
      {tabs.map(([name, text]) => (
        <Tabs.Trigger key={name} value={name}>
          {text}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  );
}
