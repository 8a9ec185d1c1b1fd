import { useCallback, useState, type RefCallback } from 'react';
import { MAX_PREVIEWS } from '../../../shared/features/terminals/feature';
import { useCommand } from '../../data';

const REFRESH_MS = 1_000;

interface Previews {
  /** By session, for the tiles that are in sight. */
  screens: Record<string, string>;
  /** For each tile, whose `data-id` names its session. */
  watchTile: RefCallback<HTMLElement>;
}

/** One call a second fetches every screen in sight, and nothing is fetched for the rest. */
export function usePreviews(): Previews {
  const [inSight, setInSight] = useState<string[]>([]);

  const [observer] = useState(
    () =>
      new IntersectionObserver((changes) => {
        const now = new Map(
          changes.map(({ target, isIntersecting }) => [target.getAttribute('data-id') ?? '', isIntersecting]),
        );
        setInSight((before) => [...new Set([...before, ...now.keys()])].filter((id) => now.get(id) ?? true));
      }),
  );

  const { data: screens = {} } = useCommand(
    'terminal.previews',
    { sessionIds: inSight.slice(-MAX_PREVIEWS) },
    { refetchInterval: REFRESH_MS },
  );

  const watchTile = useCallback(
    (tile: HTMLElement) => {
      observer.observe(tile);
      return () => {
        observer.unobserve(tile);
        setInSight((before) => before.filter((id) => id !== tile.dataset.id));
      };
    },
    [observer],
  );
  return { screens, watchTile };
}
