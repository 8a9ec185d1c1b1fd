import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import type { CommandName, InputOf, OutputOf } from '../../shared/protocol/commands';
import type { CockpitEvent } from '../../shared/protocol/events';
import { cockpit } from './connection';
import type { StaleAfter } from './query-client';

export const onEvents =
  (...types: CockpitEvent['type'][]): StaleAfter =>
  (event) =>
    types.includes(event.type);

interface Options<Value> extends Omit<UseQueryOptions<Value>, 'queryKey' | 'queryFn' | 'meta'> {
  staleAfter?: StaleAfter;
}

/** A query for what takes more than one call. `queryKey` must hold all that `queryFn` depends on. */
export const useFetched = <Value>(
  queryKey: unknown[],
  queryFn: () => Promise<Value>,
  { staleAfter, ...options }: Options<Value> = {},
): UseQueryResult<Value> => useQuery({ queryKey, queryFn, meta: { staleAfter }, ...options });

/** The result of a command that only reads. */
export const useCommand = <Name extends CommandName>(
  name: Name,
  input: InputOf<Name>,
  { host, ...options }: Options<OutputOf<Name>> & { host?: string } = {},
): UseQueryResult<OutputOf<Name>> => useFetched([name, input, host], () => cockpit.at(host).call(name, input), options);
