import type { ReactNode } from 'react';
import { spansOf, wordsOf } from '../../../shared/features/search/text';
import { revealInvisible } from '../../../shared/lib/text';
import './search.css';

/** Text with the words of a query picked out. */
export function Marked({ text, query }: { text: string; query: string }): ReactNode {
  const edges = [0, ...spansOf(text, wordsOf(query)).flat()];
  return edges.map((start, index) => {
    const part = revealInvisible(text.slice(start, edges[index + 1]));
    return index % 2 === 0 ? (
      part
    ) : (
      <mark key={index} className="match">
        {part}
      </mark>
    );
  });
}
