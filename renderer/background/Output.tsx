import { useLayoutEffect, useRef, type ReactElement } from 'react';
import { StyledText } from '../grid/StyledText';
import { useAppearance } from '../terminal/appearance';

/** It follows the end of the text, unless the operator has scrolled up. */
export function Output({ text }: { text: string }): ReactElement {
  const { theme, fontFamily } = useAppearance();
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return (
    <pre
      ref={box}
      className="background-output"
      tabIndex={0}
      style={{ background: theme.background, color: theme.foreground, fontFamily }}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) =>
        (follows.current = scrollHeight - scrollTop - clientHeight < 8)
      }
    >
      {/* Of a line that was drawn over, as by a progress bar, the last state shows. */}
      {text ? (
        <StyledText text={text.replace(/^.*\r(?=[^\n])/gm, '')} theme={theme} />
      ) : (
        <span className="muted">No output.</span>
      )}
    </pre>
  );
}
