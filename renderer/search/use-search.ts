import { useEffect, useRef, useState } from 'react';
import { MAX_QUERY_LENGTH, type SearchHit } from '../../shared/commands/search';
import { toFailure } from '../../shared/errors';
import { cockpit } from '../cockpit/connection';

const TYPING_PAUSE_MS = 120;

interface Answer {
  /** What it answers, which lags behind what has been typed. */
  query: string;
  hits: SearchHit[];
  error?: string;
}

export function useSearch(query: string): Answer {
  const [answer, setAnswer] = useState<Answer>({ query: '', hits: [] });
  const hasSaved = useRef(false);
  useEffect(() => {
    if (query.trim() === '') return;
    let current = true;
    async function search(): Promise<Answer> {
      // Terminals are read once for each opening of the palette, not for each key.
      const hits = await cockpit.call('search', { text: query.slice(0, MAX_QUERY_LENGTH), quick: hasSaved.current });
      hasSaved.current = true;
      return { query, hits };
    }
    const failed = (error: unknown): Answer => ({ query, hits: [], error: toFailure(error).message });
    const timer = setTimeout(
      () =>
        void search()
          .catch(failed)
          .then((found) => current && setAnswer(found)),
      TYPING_PAUSE_MS,
    );
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [query]);
  return query.trim() === '' ? { query, hits: [] } : answer;
}
