import { SearchAddon, type ISearchOptions, type ISearchResultChangeEvent } from '@xterm/addon-search';
import { CaseSensitive, ChevronDown, ChevronUp, X } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { findIn, useFind } from '../../app';
import { IconButton } from '../../ui';
import type { TerminalView } from './terminal-view';

const MOST_COUNTED = 1_000;
// Each colour works on a light and on a dark terminal.
const DECORATIONS: ISearchOptions['decorations'] = {
  matchBorder: '#7c8fd6',
  matchOverviewRuler: '#7c8fd6',
  activeMatchBackground: '#3d63dd',
  activeMatchColorOverviewRuler: '#3d63dd',
};

function describe({ resultIndex, resultCount }: ISearchResultChangeEvent, isFullScreen: boolean): string {
  if (resultCount === 0) return isFullScreen ? 'Not on this screen' : 'No match';
  const total = `${resultCount}${resultCount >= MOST_COUNTED ? '+' : ''}`;
  return resultIndex < 0 ? total : `${resultIndex + 1} of ${total}`;
}

/** Searches from the newest line upwards. */
export default function FindBar({ view }: { view: TerminalView }): ReactElement {
  const { text, wantsFocus } = useFind();
  const [caseSensitive, setCaseSensitive] = useState(false);
  const [results, setResults] = useState<ISearchResultChangeEvent>({ resultIndex: -1, resultCount: 0 });
  const search = useRef<SearchAddon>(null);
  const input = useRef<HTMLInputElement>(null);

  useEffect(() => {
    const addon = (search.current = new SearchAddon({ highlightLimit: MOST_COUNTED }));
    view.xterm.loadAddon(addon);
    addon.onDidChangeResults(setResults);
    return () => addon.dispose();
  }, [view]);

  useEffect(() => {
    function startAgain(): void {
      search.current?.clearDecorations();
      view.xterm.clearSelection();
      search.current?.findPrevious(text, { caseSensitive, decorations: DECORATIONS });
    }
    startAgain();
    // The history comes a moment after the screen.
    view.events.addEventListener('screen', startAgain);
    return () => view.events.removeEventListener('screen', startAgain);
  }, [view, text, caseSensitive]);

  useEffect(() => {
    if (!wantsFocus) return;
    input.current?.focus();
    input.current?.select();
    useFind.setState({ wantsFocus: false });
  }, [wantsFocus]);

  const step = (way: 'findPrevious' | 'findNext'): unknown =>
    search.current?.[way](text, { caseSensitive, decorations: DECORATIONS });

  function close(): void {
    findIn(null);
    view.xterm.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key === 'Enter' && event.target === input.current) step(event.shiftKey ? 'findNext' : 'findPrevious');
  }

  return (
    <div className="floating find-bar" role="search" onKeyDown={onKeyDown}>
      <input
        ref={input}
        aria-label="Find in the terminal"
        placeholder="Find"
        spellCheck={false}
        value={text}
        onChange={({ target }) => useFind.setState({ text: target.value })}
      />
      <span className="muted" role="status">
        {text && describe(results, view.xterm.buffer.active.type === 'alternate')}
      </span>
      <button
        className="icon-button"
        aria-label="Match case"
        title="Match case"
        aria-pressed={caseSensitive}
        onClick={() => setCaseSensitive(!caseSensitive)}
      >
        <CaseSensitive />
      </button>
      <IconButton label="Earlier match (Enter)" icon={ChevronUp} run={() => step('findPrevious')} />
      <IconButton label="Later match (Shift+Enter)" icon={ChevronDown} run={() => step('findNext')} />
      <IconButton label="Close (Esc)" icon={X} run={close} />
    </div>
  );
}
