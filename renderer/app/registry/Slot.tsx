import type { ComponentType, ReactNode } from 'react';
import { useReplica } from '../../data';
import { IconButton } from '../../ui';
import type { Slots } from './feature';
import { menu, registry } from './registry';

/** Draws what the features have registered for one place. */
export function Slot<Name extends keyof Slots>({ name, ...props }: { name: Name } & Slots[Name]): ReactNode {
  return registry().features.map(({ slots }, index) => {
    const View = slots?.[name] as ComponentType<object> | undefined;
    return View && <View key={index} {...props} />;
  });
}

export function Toolbar({ name }: { name: 'rail.header' | 'rail.footer' | 'inbox.header' }): ReactNode {
  // The buttons' tooltips name their shortcuts.
  useReplica((state) => state.preferences.shortcuts);
  return menu(name, null).map((action) => <IconButton key={action.label} {...action} />);
}
