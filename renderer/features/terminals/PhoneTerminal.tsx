import { ArrowDown, ArrowUp, CornerDownLeft, Keyboard, WrapText } from 'lucide-react';
import { useState, type ReactElement, type ReactNode } from 'react';
import { isRunning, type Session } from '../../../shared/features/sessions/model';
import { appendToDraft, useAppearance, useTextDraft } from '../../data';
import { useHasComposer } from '../../entities';
import { attempt, submits } from '../../ui';
import { TerminalLines } from './TerminalLines';
import { useTerminalLines, type TerminalText } from './use-terminal-lines';

/** What a touch keyboard lacks, and an agent's dialogs need. */
const KEYS: [name: string, face: ReactNode, keys: string][] = [
  ['Esc', 'esc', '\x1b'],
  ['Tab', 'tab', '\t'],
  ['Ctrl+C', '^C', '\x03'],
  ['Up', <ArrowUp />, '\x1b[A'],
  ['Down', <ArrowDown />, '\x1b[B'],
  ['Enter', <CornerDownLeft />, '\r'],
];

function TypingField({
  id,
  type,
  takesFocus,
}: Pick<TerminalText, 'type'> & { id: string; takesFocus: boolean }): ReactElement {
  const draft = { owner: id, name: 'keys' };
  const { text, setText } = useTextDraft(draft);
  async function send(thenEnter: boolean): Promise<void> {
    setText('');
    try {
      if (text) await type(text);
    } catch (error) {
      appendToDraft(draft, text);
      throw error;
    }
    if (thenEnter) await type('\r');
  }

  return (
    <form className="inline-form typing-field" onSubmit={submits(() => attempt(() => send(true)))}>
      <input
        className="input"
        aria-label="Type in the terminal"
        placeholder="Type in the terminal…"
        autoFocus={takesFocus}
        autoCapitalize="off"
        autoCorrect="off"
        spellCheck={false}
        enterKeyHint="enter"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <button type="button" className="button" title="Without Enter" onClick={() => attempt(() => send(false))}>
        Type
      </button>
    </form>
  );
}

/** Shows a terminal as text that wraps, and so leaves its size to the desktop.  */
export default function PhoneTerminal({ session }: { session: Session }): ReactElement {
  const hasComposer = useHasComposer(session);
  const [wraps, setWraps] = useState(true);
  const [typing, setTyping] = useState<boolean | null>(null);
  const { lines, type } = useTerminalLines(session, wraps);
  const { theme } = useAppearance();
  const running = isRunning(session);
  const showsField = running && (typing ?? !hasComposer);
  return (
    <>
      <TerminalLines lines={lines} theme={theme} wraps={wraps} />
      {/* A key must not take the focus, or the touch keyboard would close. */}
      <div className="terminal-keys" role="toolbar" aria-label="Keys" onMouseDown={(event) => event.preventDefault()}>
        {running &&
          KEYS.map(([name, face, keys]) => (
            <button key={name} aria-label={name} onClick={() => attempt(() => type(keys))}>
              {face}
            </button>
          ))}
        <button aria-label="Wrap lines" aria-pressed={wraps} onClick={() => setWraps(!wraps)}>
          <WrapText />
        </button>
        {running && (
          <button aria-label="Keyboard" aria-pressed={showsField} onClick={() => setTyping(!showsField)}>
            <Keyboard />
          </button>
        )}
      </div>
      {showsField && <TypingField id={session.id} type={type} takesFocus={typing === true} />}
    </>
  );
}
