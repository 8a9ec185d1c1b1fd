import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { ACTIONS, actionsIn, type ActionGroup, type ActionId } from '../../../shared/features/preferences/actions';
import { keyLabel } from '../../../shared/features/preferences/shortcuts';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, useReplica, useShortcutLabel } from '../../data';
import {
  Button,
  confirmDanger,
  InfoDialog,
  IS_MAC,
  isShortcut,
  openDialog,
  rowKeyLabel,
  Section,
  shortcutKey,
} from '../../ui';
import './shortcuts.css';

const MODIFIERS = ['Control', 'Shift', 'Alt', 'AltGraph', 'Meta'];
const HOLD = IS_MAC ? '⌘' : 'Ctrl+Shift';

const ON_A_CARD = {
  Allow: 'A',
  Always: 'W',
  Deny: 'D',
  'Edit the command': 'E',
  'Deny with guidance': 'R',
  'Deny and stop': 'S',
  'Set aside': 'N',
  Select: 'X',
  'Show its session': 'T',
  Details: 'I',
};
const IN_THE_RAIL = { 'Open one of the first nine': rowKeyLabel('1–9') };
const IN_A_TERMINAL = { Copy: keyLabel('C', IS_MAC), Paste: keyLabel('V', IS_MAC), 'New line': 'Shift+Enter' };

function Group({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <Section title={title}>
      <ul>{children}</ul>
    </Section>
  );
}

function FixedKeys({ title, keys }: { title: string; keys: Record<string, string> }): ReactElement {
  return (
    <Group title={title}>
      {Object.entries(keys).map(([label, key]) => (
        <li key={label} className="shortcut-row">
          <span>{label}</span>
          <kbd>{key}</kbd>
        </li>
      ))}
    </Group>
  );
}

function Row({ id, onError }: { id: ActionId; onError: (message: string | null) => void }): ReactElement {
  const label = useShortcutLabel(id);
  const changed = useReplica((state) => id in state.preferences.shortcuts);
  const [listening, setListening] = useState(false);

  useEffect(() => {
    if (!listening) return;
    function onKeyDown(event: KeyboardEvent): void {
      if (MODIFIERS.includes(event.key) || event.key === 'Tab') return;
      event.preventDefault();
      event.stopPropagation();
      if (event.key === 'Escape') return setListening(false);
      const removes = event.key === 'Backspace' || event.key === 'Delete';
      if (!removes && !isShortcut(event)) return onError(`That key is left to shells and agents. Hold ${HOLD}.`);
      cockpit.call('shortcut.set', { action: id, shortcut: removes ? 'none' : shortcutKey(event) }).then(
        () => setListening(false),
        (error: unknown) => onError(toFailure(error).message),
      );
    }
    // Captured, so that Esc ends this and not the dialog.
    addEventListener('keydown', onKeyDown, true);
    return () => {
      removeEventListener('keydown', onKeyDown, true);
      onError(null);
    };
  }, [listening, id, onError]);

  return (
    <li>
      <button
        className="shortcut-row"
        aria-pressed={listening}
        onClick={() => setListening(!listening)}
        onBlur={() => setListening(false)}
      >
        <span className="truncate">{ACTIONS[id].label.replace('…', '')}</span>
        <kbd data-changed={changed} data-none={!label}>
          {listening ? 'Press keys…' : (label ?? 'Add')}
        </kbd>
      </button>
    </li>
  );
}

const confirmReset = (): Promise<void> =>
  confirmDanger('Reset all shortcuts?', 'Every key that you changed goes back to its default.', 'Reset', () =>
    cockpit.call('shortcut.reset', {}),
  );

function ShortcutSheet(): ReactElement {
  const [error, setError] = useState<string | null>(null);
  const anyChanged = useReplica((state) => Object.keys(state.preferences.shortcuts).length > 0);
  const group = (name: ActionGroup): ReactElement => (
    <Group title={name}>
      {actionsIn(name).map((id) => (
        <Row key={id} id={id} onError={setError} />
      ))}
    </Group>
  );
  return (
    <InfoDialog title="Keyboard shortcuts" wide>
      <div className="shortcut-help">
        <p className={error ? 'error' : 'muted'} aria-live="polite">
          {error ?? `To change one, choose it and press ${HOLD} and a key. Backspace removes it, and Esc keeps it.`}
        </p>
        {anyChanged && (
          <Button look="quiet" run={() => confirmReset().then(openShortcuts)}>
            Reset all…
          </Button>
        )}
      </div>
      <div className="shortcut-sheet">
        <div>
          {group('File')}
          {group('Go')}
        </div>
        <div>
          {group('View')}
          {group('Help')}
        </div>
        <div>
          <FixedKeys title="On a card" keys={ON_A_CARD} />
          <FixedKeys title="Sessions in the rail" keys={IN_THE_RAIL} />
          <FixedKeys title="In a terminal" keys={IN_A_TERMINAL} />
        </div>
      </div>
    </InfoDialog>
  );
}

export const openShortcuts = (): Promise<void> => openDialog(<ShortcutSheet />);
