import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { toFailure } from '../../shared/protocol/errors';

export type Loaded<Value> = { value: Value } | { error: string } | null;

/** Loads once, and again whenever `load` or `revision` changes. The last result stays meanwhile. */
export function useLoaded<Value>(load: () => Promise<Value>, revision?: unknown): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>(null);
  useEffect(() => {
    let current = true;
    load().then(
      (value) => current && setLoaded({ value }),
      (error: unknown) => current && setLoaded({ error: toFailure(error).message }),
    );
    return () => void (current = false);
  }, [load, revision]);
  return loaded;
}

export function WhenLoaded<Value>(props: {
  loaded: Loaded<Value>;
  meanwhile: string;
  children: (value: Value) => ReactNode;
}): ReactElement {
  const { loaded, meanwhile, children } = props;
  if (loaded === null) return <p className="muted">{meanwhile}</p>;
  if ('value' in loaded) return <>{children(loaded.value)}</>;
  return (
    <p className="error" role="alert">
      {loaded.error}
    </p>
  );
}
