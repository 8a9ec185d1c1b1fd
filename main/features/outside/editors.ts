import { parse } from 'node:path';

export interface Place {
  /** Absolute, so it is never taken for an option. */
  path: string;
  line: number;
  column: number;
}

export const USUAL_EDITORS = ['code', 'cursor', 'zed', 'subl', 'nvim', 'vim', 'nano', 'vi', 'notepad'];

const IN_A_TERMINAL = /^(n?vim?|vim\..*|nano|pico|micro|kak|hx|helix|joe|mg|ne|editor|sensible-editor)$/;

const joined = ({ path, line, column }: Place): string => `${path}:${line}:${column}`;

const WAYS_TO_A_LINE: [editors: RegExp, args: (place: Place) => string[]][] = [
  [/^(code|code-insiders|codium|cursor|windsurf)$/, (place) => ['--goto', joined(place)]],
  [/^(zed|zeditor|subl|hx|helix)$/, (place) => [joined(place)]],
  [
    /^(idea|webstorm|pycharm|goland|clion|rider|phpstorm|kate|mate)$/,
    ({ path, line }) => ['--line', String(line), path],
  ],
  [/^([gm]vim|emacs|emacsclient|gedit)$/, ({ path, line }) => [`+${line}`, path]],
  [IN_A_TERMINAL, ({ path, line }) => [`+${line}`, path]],
];

/** For a place in a file, or a folder. An editor that is not known is given the file alone. */
export function editorCommand(editor: string[], place: Place | string): { argv: string[]; needsTerminal: boolean } {
  const name = parse(editor[0] ?? '').name.toLowerCase();
  const toLine = WAYS_TO_A_LINE.find(([editors]) => editors.test(name))?.[1];
  const args = typeof place === 'string' ? [place] : (toLine?.(place) ?? [place.path]);
  const needsTerminal = IN_A_TERMINAL.test(name) || editor.some((word) => ['-nw', '--tty'].includes(word));
  return { argv: [...editor, ...args], needsTerminal };
}
