import type xterm from '@xterm/headless';
import type { Colours } from '../../terminals/terminal';

const REPORTS_CHANGES = 2031;
const ASKS_SCHEME = 996;

/** `#rrggbb` as three pairs of digits. */
const channels = (colour: string): string[] => colour.slice(1).match(/../g) ?? [];

function isDark(colour: string): boolean {
  const [red = 0, green = 0, blue = 0] = channels(colour).map((pair) => parseInt(pair, 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue < 128;
}

/** Tells a program the terminal's colours when it asks, and of each change if it has asked for that, as tmux 3.6 does. */
export class ColourReports {
  #colours: Colours | null = null;
  #wantsChanges = false;

  constructor(
    { parser }: xterm.Terminal,
    private readonly send: (report: string) => void,
  ) {
    for (const [command, name] of [
      [10, 'foreground'],
      [11, 'background'],
    ] as const) {
      parser.registerOscHandler(command, (data) => {
        if (data !== '?' || !this.#colours) return false;
        const doubled = channels(this.#colours[name]).map((pair) => pair + pair);
        send(`\x1b]${command};rgb:${doubled.join('/')}\x1b\\`);
        return true;
      });
    }
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        if (modes.includes(REPORTS_CHANGES)) this.#wantsChanges = final === 'h';
        return false;
      });
    }
    parser.registerCsiHandler({ prefix: '?', intermediates: '$', final: 'p' }, ([mode]) => {
      if (mode === REPORTS_CHANGES) send(`\x1b[?${mode};${this.#wantsChanges ? 1 : 2}$y`);
      return mode === REPORTS_CHANGES;
    });
    parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
      if (query === ASKS_SCHEME) this.#reportScheme();
      return query === ASKS_SCHEME;
    });
    // A full reset, as by `reset`.
    parser.registerEscHandler({ final: 'c' }, () => (this.#wantsChanges = false));
  }

  set(colours: Colours): void {
    const isChange = colours.background !== this.#colours?.background;
    this.#colours = colours;
    if (isChange && this.#wantsChanges) this.#reportScheme();
  }

  #reportScheme(): void {
    if (this.#colours) this.send(`\x1b[?997;${isDark(this.#colours.background) ? 1 : 2}n`);
  }
}
