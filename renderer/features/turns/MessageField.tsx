import { useId, useLayoutEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { showPanels } from '../../app';
import { cockpit } from '../../data';
import { attempt, Visible } from '../../ui';
import { useCompletions, type Completion } from './use-completion';

interface Props {
  session: SessionId;
  text: string;
  placeholder: string;
  onChange: (text: string) => void;
  /** `now` when Ctrl or ⌘ is held. */
  onEnter: (now: boolean) => void;
  onFiles: (files: File[]) => void;
  /** Takes the newest queued message back, if there is one. */
  takeBack: (() => void) | undefined;
}

/** What the operator has sent to a session, newest first. */
async function sentTo(session: SessionId): Promise<string[]> {
  const turns = await cockpit.call('turn.list', { session });
  return [...new Set(turns.flatMap(({ origin, text }) => (origin !== 'agent' && text.trim()) || []).reverse())];
}

/** The text of a message, with completion and history. */
export function MessageField({
  session,
  text,
  placeholder,
  onChange,
  onEnter,
  onFiles,
  takeBack,
}: Props): ReactElement {
  const field = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [caret, setCaret] = useState(0);
  const [chosen, setChosen] = useState(0);
  const [isListOpen, setIsListOpen] = useState(false);
  const history = useRef<string[]>([]);
  const offered = useCompletions(session, text, caret);
  const completions = isListOpen ? offered : [];
  const active = completions[Math.min(chosen, completions.length - 1)];

  const placeCaretAt = useRef<number>(null);
  useLayoutEffect(() => {
    if (placeCaretAt.current !== null) field.current?.setSelectionRange(placeCaretAt.current, placeCaretAt.current);
    placeCaretAt.current = null;
  });

  function complete(completion: Completion): void {
    placeCaretAt.current = completion.caret;
    setCaret(completion.caret);
    setChosen(0);
    onChange(completion.text);
  }

  /** Only from an empty field or an unchanged earlier message, so that nothing typed is replaced. */
  async function recall(step: 1 | -1): Promise<void> {
    if (text === '') history.current = step > 0 ? await sentTo(session) : [];
    const index = history.current.indexOf(text) + step;
    setIsListOpen(false);
    if (field.current?.value === text && index < history.current.length) onChange(history.current[index] ?? '');
  }

  /** What a key does, or undefined where it is the field's own. */
  function actionFor({
    key,
    shiftKey,
    ctrlKey,
    metaKey,
    currentTarget,
  }: KeyboardEvent<HTMLTextAreaElement>): (() => unknown) | undefined {
    const step = key === 'ArrowUp' ? -1 : key === 'ArrowDown' ? 1 : 0;
    if (shiftKey) return undefined;
    if (active) {
      if (step) return () => setChosen((completions.indexOf(active) + step + completions.length) % completions.length);
      if (key === 'Escape') return () => setIsListOpen(false);
      if (key === 'Tab' || (key === 'Enter' && active.label !== text && (!active.isLoose || chosen > 0)))
        return () => complete(active);
    }
    if (key === 'Enter') return () => onEnter(ctrlKey || metaKey);
    if (key === 'Escape') return showPanels;
    const { selectionStart } = currentTarget;
    const isAtEdge = !(step < 0 ? text.slice(0, selectionStart) : text.slice(selectionStart)).includes('\n');
    if (!step || !isAtEdge || (text !== '' && !history.current.includes(text))) return undefined;
    return (step < 0 && text === '' && takeBack) || (() => recall(step < 0 ? 1 : -1));
  }

  return (
    <>
      {active && (
        <ul id={listId} className="floating menu completions" role="listbox" aria-label="Completions">
          {completions.map((each, index) => (
            <li
              key={each.label}
              ref={each === active ? (row) => row?.scrollIntoView({ block: 'nearest' }) : undefined}
              id={`${listId}-${index}`}
              className="menu-item"
              role="option"
              aria-selected={each === active}
              onMouseDown={(event) => {
                // The field keeps the keyboard.
                event.preventDefault();
                complete(each);
              }}
            >
              <span className="truncate">
                <Visible text={each.label} />
              </span>
              <span className="muted truncate">{each.detail}</span>
            </li>
          ))}
        </ul>
      )}
      <textarea
        ref={field}
        aria-label="Message"
        aria-autocomplete="list"
        aria-activedescendant={active && `${listId}-${completions.indexOf(active)}`}
        aria-controls={active && listId}
        rows={1}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => {
          setCaret(target.selectionStart);
          setChosen(0);
          setIsListOpen(true);
          onChange(target.value);
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onBlur={() => setIsListOpen(false)}
        onPaste={(event) => {
          const { files } = event.clipboardData;
          // A spreadsheet also offers a picture of the cells that were copied.
          if (files.length === 0 || event.clipboardData.getData('text/plain')) return;
          event.preventDefault();
          onFiles([...files]);
        }}
        onKeyDown={(event) => {
          const action = event.nativeEvent.isComposing ? undefined : actionFor(event);
          if (!action) return;
          event.preventDefault();
          attempt(action);
        }}
      />
    </>
  );
}
