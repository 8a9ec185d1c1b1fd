import { useDeferredValue, useEffect, type ReactElement } from 'react';
import type { SessionId } from '../../../shared/contract/ids';
import { spansOf, wordsOf } from '../../../shared/features/search/text';
import { FindBar, showPanels, useFind, type Place } from '../../app';
import { useCommand } from '../../data';

const MOST_COUNTED = 200;

/** Marks the words in what is drawn, without changing it. */
function useHighlight(text: string): void {
  useEffect(() => {
    const words = wordsOf(text);
    const list = document.querySelector('.conversation:has(.find-bar)');
    if (!list || words.length === 0 || !('highlights' in CSS)) return;
    function mark(root: Element): void {
      const ranges = [...root.querySelectorAll('.conversation-row, .conversation-row *')]
        .flatMap(({ childNodes }) => [...childNodes].filter((node) => node instanceof Text))
        .flatMap((node) =>
          spansOf(node.data, words).map(
            ([startOffset, endOffset]) =>
              new StaticRange({ startContainer: node, endContainer: node, startOffset, endOffset }),
          ),
        );
      CSS.highlights.set('found', new Highlight(...ranges));
    }
    const changes = new MutationObserver(() => mark(list));
    changes.observe(list, { childList: true, subtree: true });
    mark(list);
    return () => {
      changes.disconnect();
      CSS.highlights.delete('found');
    };
  }, [text]);
}

/** Asks the search index, so it finds what is not loaded too, in subagents' threads as well. */
export function ConversationFind({ session }: { session: SessionId }): ReactElement {
  const { text: typed, place } = useFind();
  const text = useDeferredValue(typed.trim());
  const { data: hits, error } = useCommand(
    'search',
    { text, session, kind: 'conversation', limit: MOST_COUNTED, quick: true },
    { enabled: text !== '' },
  );
  const places = (hits ?? [])
    .flatMap((hit): Place | [] => hit.place ?? [])
    .sort((a, b) => (b.thread ?? '').localeCompare(a.thread ?? '') || a.offset - b.offset);
  const index = places.findIndex(({ offset, thread }) => offset === place?.offset && thread === place.thread);
  const newest = places.at(-1);
  useEffect(() => {
    if (!place && newest && text === typed.trim()) useFind.setState({ place: newest });
  }, [place, newest, text, typed]);
  useHighlight(text);

  const total = `${places.length}${places.length === MOST_COUNTED ? '+' : ''}`;
  const found = places.length === 0 ? 'No match' : index < 0 ? total : `${index + 1} of ${total}`;
  return (
    <FindBar
      label="Find in the conversation"
      status={error?.message ?? (hits ? found : 'Searching…')}
      step={(way) =>
        useFind.setState({ place: places.at((Math.max(0, index) + (way === 'earlier' ? -1 : 1)) % places.length) })
      }
      onClose={showPanels}
    />
  );
}
