import { useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';

interface Props {
  lineCount: number;
  /** While it is folded, its content leaves something out. */
  hasMore?: boolean;
  children: (unfolded: boolean) => ReactNode;
}

/** A long text starts folded, and says so, so that no part of it can be overlooked. */
export function Foldable({ lineCount, hasMore, children }: Props): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const [overflows, setOverflows] = useState(false);
  const [unfolded, setUnfolded] = useState(false);
  useLayoutEffect(() => {
    if (!content.current || unfolded) return;
    const measure = (): void => setOverflows((frame.current?.scrollHeight ?? 0) > (frame.current?.clientHeight ?? 0));
    const resizes = new ResizeObserver(measure);
    resizes.observe(content.current);
    measure();
    return () => resizes.disconnect();
  }, [unfolded]);

  return (
    <div className="code-box" data-folded={!unfolded}>
      <div ref={frame} className="fold">
        <div ref={content}>{children(unfolded)}</div>
      </div>
      {(overflows || hasMore) && (
        <button type="button" className="unfold" onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? 'Show less' : `There is more: show all${lineCount > 1 ? ` ${lineCount} lines` : ''}`}
        </button>
      )}
    </div>
  );
}
