import { useLayoutEffect, useRef, type ReactElement } from 'react';
import { useAppearance } from '../../data';
import { StyledText } from '../../ui/terminal/StyledText';

/** Follows the end of the text, unless the operator has scrolled up. */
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
      {/* An overwritten line, such as a progress bar, shows its last state. */}
      {text ? (
        <StyledText text={text.replace(/^.*\r(?=[^\n])/gm, '')} theme={theme} />
      ) : (
        <span className="muted">No output.</span>
      )}
    </pre>
  );
}
