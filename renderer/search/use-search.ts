import { useEffect, useRef, useState } from 'react';
import { MAX_QUERY_LENGTH, type SearchHit } from '../../shared/features/search/feature';
import { toFailure } from '../../shared/protocol/errors';
import { cockpit } from '../cockpit/connection';
import { useCockpit } from '../cockpit/store';

const TYPING_PAUSE_MS = 120;
const HERE = '';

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
    const found = new Map<string, Answer>();
    // Each machine answers by itself, so that a slow one holds up no other.
    async function search(host: string): Promise<void> {
      // Terminals are read once for each opening of the palette, not for each key.
      const input = { text: query.slice(0, MAX_QUERY_LENGTH), quick: hasSaved.current };
      try {
        found.set(host, { query, hits: await cockpit.at(host).call('search', input) });
        hasSaved.current = true;
      } catch (error) {
        const { message } = toFailure(error);
        found.set(host, { query, hits: [], error: host === HERE ? message : `${host} was not searched.` });
      }
      // What comes later goes below, so that no hit moves from under the selection.
      const [here, answers] = [found.get(HERE), [...found.values()]];
      const error = answers.flatMap((each) => each.error ?? []).join(' ') || undefined;
      if (current && here)
        setAnswer({ query, error, hits: [...new Set([here, ...answers])].flatMap(({ hits }) => hits) });
    }
    const places = [HERE, ...Object.keys(useCockpit.getState().hosts)];
    const timer = setTimeout(() => places.forEach((host) => void search(host)), TYPING_PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [query]);
  return query.trim() === '' ? { query, hits: [] } : answer;
}
