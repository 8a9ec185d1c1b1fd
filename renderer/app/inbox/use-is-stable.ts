import { useEffect, useLayoutEffect, useRef, useState, type RefObject } from 'react';

const SETTLE_MS = 400;

/** False for a moment after an element appears, moves or gets new `content`, to ignore input meant for another. */
export function useIsStable(element: RefObject<HTMLElement | null>, content = ''): boolean {
  const [top, setTop] = useState<number>();
  const [stableAt, setStableAt] = useState<string | null>(null);
  const measure = useRef(() => setTop(element.current?.offsetTop));

  useLayoutEffect(() => {
    const moves = new ResizeObserver(measure.current);
    // The element moves when the list around it changes height.
    if (element.current?.parentElement) moves.observe(element.current.parentElement);
    return () => moves.disconnect();
  }, [element]);
  useLayoutEffect(() => measure.current());
  const state = top === undefined ? undefined : `${top} ${content}`;
  useEffect(() => {
    const timer = setTimeout(() => setStableAt(state ?? null), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [state]);

  return stableAt === state;
}
