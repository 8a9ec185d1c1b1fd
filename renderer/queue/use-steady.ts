import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react';

const SETTLE_MS = 400;

/** False for a moment after an element appears or is moved, when a click or key was likely meant for something else. */
export function useSteady(element: RefObject<HTMLElement | null>): boolean {
  const [top, setTop] = useState<number>();
  const [steadyAt, setSteadyAt] = useState<number | null>(null);
  const measure = useRef(() => setTop(element.current?.offsetTop));

  useLayoutEffect(() => {
    const moves = new ResizeObserver(measure.current);
    // It moves when the list around it changes height.
    if (element.current?.parentElement) moves.observe(element.current.parentElement);
    return () => moves.disconnect();
  }, [element]);
  useLayoutEffect(() => measure.current());
  useEffect(() => {
    const timer = setTimeout(() => setSteadyAt(top ?? null), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [top]);

  return steadyAt === top;
}
