import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { useEffect, useRef, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { IconButton } from '../../ui';
import { findIn, useFind } from './find';

interface Props {
  label: string;
  status: string;
  step: (way: 'earlier' | 'later') => unknown;
  onClose: () => void;
  children?: ReactNode;
}

/** Searches go from the newest line upwards. */
export function FindBar({ label, status, step, onClose, children }: Props): ReactElement {
  const { text, wantsFocus } = useFind();
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (!wantsFocus) return;
    input.current?.focus();
    input.current?.select();
    useFind.setState({ wantsFocus: false });
  }, [wantsFocus]);

  function close(): void {
    findIn(null);
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key === 'Enter' && event.target === input.current) step(event.shiftKey ? 'later' : 'earlier');
  }

  return (
    <div className="floating find-bar" role="search" onKeyDown={onKeyDown}>
      <input
        ref={input}
        aria-label={label}
        placeholder="Find"
        spellCheck={false}
        value={text}
        onChange={({ target }) => useFind.setState({ text: target.value, place: undefined })}
      />
      <span className="muted" role="status">
        {text && status}
      </span>
      {children}
      <IconButton label="Earlier match (Enter)" icon={ChevronUp} run={() => step('earlier')} />
      <IconButton label="Later match (Shift+Enter)" icon={ChevronDown} run={() => step('later')} />
      <IconButton label="Close (Esc)" icon={X} run={close} />
    </div>
  );
}
