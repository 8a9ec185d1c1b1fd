import { SearchAddon, type ISearchOptions, type ISearchResultChangeEvent } from '@xterm/addon-search';
import { CaseSensitive } from 'lucide-react';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import { FindBar, useFind } from '../../app';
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

export default function TerminalFind({ view }: { view: TerminalView }): ReactElement {
  const { text } = useFind();
  const [caseSensitive, setCaseSensitive] = useState(false);
  const [results, setResults] = useState<ISearchResultChangeEvent>({ resultIndex: -1, resultCount: 0 });
  const search = useRef<SearchAddon>(null);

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

  const step = (way: 'earlier' | 'later'): unknown =>
    search.current?.[way === 'earlier' ? 'findPrevious' : 'findNext'](text, {
      caseSensitive,
      decorations: DECORATIONS,
    });

  return (
    <FindBar
      label="Find in the terminal"
      status={describe(results, view.xterm.buffer.active.type === 'alternate')}
      step={step}
      onClose={() => view.xterm.focus()}
    >
      <button
        className="icon-button"
        aria-label="Match case"
        title="Match case"
        aria-pressed={caseSensitive}
        onClick={() => setCaseSensitive(!caseSensitive)}
      >
        <CaseSensitive />
      </button>
    </FindBar>
  );
}
