import { memo, type CSSProperties, type ReactElement } from 'react';
import { RULE_CHARACTERS } from '../../../shared/features/terminals/horizontal-rule';
import { paletteColour } from '../../ui/terminal/StyledText';
import { readable } from '../../ui/terminal/readable';
import type { TerminalTheme } from '../../ui/terminal/themes';
import { textOf, withoutEnd, type Colour, type Line, type Run } from './rows';

// A line drawn across the terminal, which would wrap into several.
const RULE = new RegExp(`[${RULE_CHARACTERS}]{20}`);
// The far side of a box, which would land on a row of its own.
const BOX_EDGE = /(?<! ) {2,}[│┃║]$/;
const INDENT = /^ {0,10}(?:[●•⏺❯›*-] )?/;

function styleOf({ foreground, background, bold, dim, inverse }: Run, theme: TerminalTheme): CSSProperties {
  const css = (colour: Colour): string | undefined =>
    typeof colour === 'number' ? paletteColour(colour, theme) : (colour ?? undefined);
  const text = css(foreground) ?? theme.foreground;
  const behind = css(background) ?? theme.background;
  const [color, under] = inverse ? [behind, text] : [text, behind];
  return {
    color: readable(color, under, dim),
    background: under === theme.background ? undefined : under,
    fontWeight: bold ? 700 : undefined,
  };
}

interface RowProps {
  line: Line;
  theme: TerminalTheme;
}

const Row = memo(
  function Row({ line, theme }: RowProps): ReactElement {
    const text = textOf(line);
    const indent = { '--indent': `${INDENT.exec(text)?.[0].length ?? 0}ch` } as CSSProperties;
    return (
      <div data-rule={RULE.test(text)} style={indent}>
        {line.map((run, index) => (
          <span key={index} style={styleOf(run, theme)}>
            {run.text}
          </span>
        ))}
      </div>
    );
  },
  (before, now) => before.theme === now.theme && JSON.stringify(before.line) === JSON.stringify(now.line),
);

export function TerminalLines(props: { lines: Line[]; theme: TerminalTheme; wraps: boolean }): ReactElement {
  const { lines, theme, wraps } = props;
  // An agent keeps its input box at the bottom, far below a short conversation.
  const shown = wraps
    ? lines
        .filter((line, index) => line.length > 0 || lines[index - 1]?.length)
        .map((line) => withoutEnd(line, BOX_EDGE))
    : lines;
  return (
    <div
      className="terminal-lines"
      role="log"
      tabIndex={0}
      aria-label="Terminal"
      aria-live="off"
      data-wraps={wraps}
      style={{ background: theme.background, color: theme.foreground }}
    >
      <div>
        {shown.map((line, index) => (
          <Row key={index} line={line} theme={theme} />
        ))}
      </div>
    </div>
  );
}
