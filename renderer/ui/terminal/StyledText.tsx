import Anser from 'anser';
import { memo, type CSSProperties, type ReactElement } from 'react';
import { readable } from './readable';
import type { TerminalTheme } from './themes';

const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'] as const;
const BRIGHT_NAMES = [
  'brightBlack',
  'brightRed',
  'brightGreen',
  'brightYellow',
  'brightBlue',
  'brightMagenta',
  'brightCyan',
  'brightWhite',
] as const;

/** One of the 256 numbered colours: the theme's sixteen, a cube of six levels, then greys. */
export function paletteColour(index: number, theme: TerminalTheme): string | undefined {
  const name = [...NAMES, ...BRIGHT_NAMES][index];
  if (name) return theme[name];
  const levels =
    index < 232
      ? [36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6).map((level) => level && 55 + 40 * level)
      : Array<number>(3).fill(8 + 10 * (index - 232));
  return `rgb(${levels.join()})`;
}

/** Anser names a colour `ansi-red`, `ansi-bright-red`, `ansi-palette-200` or `ansi-truecolor`. */
function colourOf(name: string | null, exact: string, theme: TerminalTheme): string | undefined {
  if (!name) return undefined;
  const last = name.split('-').at(-1);
  if (last === 'truecolor') return `rgb(${exact})`;
  const basic = NAMES.findIndex((each) => each === last);
  return paletteColour(basic < 0 ? Number(last) : basic + (name.includes('bright') ? 8 : 0), theme);
}

/** A captured screen as plain elements, at a fraction of what a terminal costs. */
export const StyledText = memo(function StyledText({
  text,
  theme,
}: {
  text: string;
  theme: TerminalTheme;
}): ReactElement[] {
  const coloursOnly = text.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)|[\x0e\x0f]/g, '');
  return Anser.ansiToJson(coloursOnly, { use_classes: true, remove_empty: true }).map((part, index) => {
    const colour = colourOf(part.fg, part.fg_truecolor, theme) ?? theme.foreground;
    const background = colourOf(part.bg, part.bg_truecolor, theme);
    const style: CSSProperties = {
      color: readable(colour, background ?? theme.background, part.decorations.includes('dim')),
      background,
      fontWeight: part.decorations.includes('bold') ? 700 : undefined,
    };
    return (
      <span key={index} style={style}>
        {part.content}
      </span>
    );
  });
});
