import { useQueries, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { MAX_QUERY_LENGTH, type SearchHit } from '../../../shared/features/search/feature';
import { toFailure } from '../../../shared/protocol/errors';
import { cockpit, useReplica } from '../../data';

const TYPING_PAUSE_MS = 120;
const HERE = '';

interface Answer {
  /** The text that was searched for, which lags behind what is typed. */
  query: string;
  hits: SearchHit[];
  error?: string;
}

function useDebounced(text: string): string {
  const [settled, setSettled] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** Null until this machine has answered. A host's hits go below those that came earlier, so that none moves. */
function combine([here, ...hosts]: UseQueryResult<Answer>[]): Answer | null {
  if (!here?.data) return null;
  const answers = [here, ...hosts.sort((a, b) => a.dataUpdatedAt - b.dataUpdatedAt)].flatMap(({ data }) => data ?? []);
  const error = answers.flatMap((each) => each.error ?? []).join(' ');
  return { query: here.data.query, hits: answers.flatMap(({ hits }) => hits), error };
}

export function useSearch(typed: string): Answer {
  const query = useDebounced(typed);
  const [answer, setAnswer] = useState<Answer>({ query: '', hits: [] });
  async function search(host: string): Promise<Answer> {
    try {
      // Terminals are read once for each opening of the palette, not for each key.
      const hits = await cockpit
        .at(host)
        .call('search', { text: query.slice(0, MAX_QUERY_LENGTH), quick: answer.query !== '' });

      return { query, hits };
    } catch (error) {
      return { query, hits: [], error: host === HERE ? toFailure(error).message : `${host} was not searched.` };
    }
  }

  // Each machine has a query of its own, so that a slow one holds up no other.
  const machines = query.trim() ? [HERE, ...Object.keys(useReplica.getState().hosts)] : [];
  const latest = useQueries({
    queries: machines.map((host) => ({
      queryKey: ['search', query, host],
      queryFn: () => search(host),
      placeholderData: undefined,
    })),
    combine,
  });
  if (latest && latest !== answer) setAnswer(latest);
  return typed.trim() ? answer : { query: typed, hits: [] };
}
