import type { UseQueryResult } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { toFailure } from '../../shared/protocol/errors';
import { ErrorText } from './failures';
interface Props<Value> {
  query: Pick<UseQueryResult<Value>, 'data' | 'error' | 'errorUpdateCount'>;
  loadingText?: string;
  children: (value: Value) => ReactNode;
}

export function WhenLoaded<Value>({ query, loadingText, children }: Props<Value>): ReactNode {
  // A query without data clears its error during each refetch, which would flicker.
  const [lastError, setLastError] = useState(query.error);
  if (query.error && query.error !== lastError) setLastError(query.error);
  const error = query.error ?? (query.data === undefined && query.errorUpdateCount > 0 && lastError);

  if (error) return <ErrorText>{toFailure(error).message}</ErrorText>;
  return query.data === undefined ? <p className="muted">{loadingText}</p> : children(query.data);
}
