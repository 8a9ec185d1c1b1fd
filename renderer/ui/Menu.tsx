import { Ellipsis, type LucideIcon } from 'lucide-react';
import { ContextMenu, DropdownMenu } from 'radix-ui';
import { useRef, type ReactElement } from 'react';
import { attempt } from './Toasts';
import type { Action } from './action';

interface ContentProps {
  kit: typeof ContextMenu | typeof DropdownMenu;
  /** Asked only when the menu opens. */
  actions: () => Action[];
}

function Items({ kit, actions, onChoose }: ContentProps & { onChoose: (action: Action) => void }): ReactElement[] {
  return actions().map((action, index) => (
    <kit.Item key={index} className="menu-item" onSelect={() => onChoose(action)}>
      <action.icon />
      <span className="truncate" title={action.label}>
        {action.label}
      </span>
      {action.letter && (
        <kbd className="push-right" aria-hidden>
          {action.letter}
        </kbd>
      )}
    </kit.Item>
  ));
}

function Content({ kit, actions }: ContentProps): ReactElement {
  const chosen = useRef<Action>(null);
  // Run once the menu has given the focus back, so that an action can move it elsewhere.
  function runChosen(): void {
    const action = chosen.current;
    chosen.current = null;
    if (action) queueMicrotask(() => attempt(action.run));
  }
  return (
    <kit.Portal>
      <kit.Content className="floating menu" collisionPadding={8} onCloseAutoFocus={runChosen}>
        <Items kit={kit} actions={actions} onChoose={(action) => (chosen.current = action)} />
      </kit.Content>
    </kit.Portal>
  );
}

export function MenuButton(props: { label: string; icon?: LucideIcon; actions: () => Action[] }): ReactElement {
  const { label, icon: Icon = Ellipsis, actions } = props;
  return (
    <DropdownMenu.Root>
      <DropdownMenu.Trigger className="icon-button" aria-label={label} title={label}>
        <Icon />
      </DropdownMenu.Trigger>
      <Content kit={DropdownMenu} actions={actions} />
    </DropdownMenu.Root>
  );
}

export function RightClickMenu({
  actions,
  children,
}: {
  actions: () => Action[];
  children: ReactElement;
}): ReactElement {
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <Content kit={ContextMenu} actions={actions} />
    </ContextMenu.Root>
  );
}
