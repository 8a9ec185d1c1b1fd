export interface ControlEvents {
  output(pane: string, bytes: Buffer): void;
  /** Any other line outside a reply. */
  notification(line: string): void;
  /** The lines that one command printed. */
  reply(lines: string[]): void;
  failure(message: string): void;
  /** A request is over, whether or not all its commands ran. */
  requestEnded(): void;
}

/** Secret lines that we make tmux print: one after each command, and one after each request. */
export interface Fences {
  command: string;
  request: string;
}

const OUR_BLOCK = /^%begin \d+ \d+ 1$/;
const OUTPUT = /^%(?:output (%\d+)|extended-output (%\d+) \d+[^:]*:) /;

const toUtf8 = (line: string): string => Buffer.from(line, 'latin1').toString();
const unescape = (data: string): string =>
  data.replace(/\\([0-7]{3})/g, (_escape, octal: string) => String.fromCharCode(parseInt(octal, 8)));

/**
 * Reads tmux's control mode. Replies are not escaped, and a pane can print a line that looks like their end, so
 * everything up to the next fence is held and the last closing line before it is the true one.
 * Text is latin1 inside, one character a byte, because output splits UTF-8 characters across lines.
 */
export class ControlParser {
  #partialLine = '';
  #held: string[] = [];

  constructor(
    private readonly fences: Fences,
    private readonly events: ControlEvents,
  ) {}

  push(chunk: Buffer): void {
    const lines = chunk.toString('latin1').split('\n');
    lines[0] = this.#partialLine + lines[0];
    this.#partialLine = lines.pop() ?? '';
    for (const line of lines) {
      if (line === this.fences.command || line === this.fences.request) this.#release(line);
      else if (this.#held.length > 0 || OUR_BLOCK.test(line)) this.#held.push(line);
      else this.#announce(line);
    }
  }

  #release(fence: string): void {
    // The last line held opens the fence's own block.
    const [opening, ...lines] = this.#held.slice(0, -1);
    this.#held = [];
    if (opening !== undefined) {
      const succeeded = fence === this.fences.command;
      const end = lines.lastIndexOf(opening.replace('%begin', succeeded ? '%end' : '%error'));
      const body = lines.slice(0, end).map(toUtf8);
      if (succeeded) this.events.reply(body);
      else this.events.failure(body.join('\n'));
      for (const line of lines.slice(end + 1)) this.#announce(line);
    }
    if (fence === this.fences.request) this.events.requestEnded();
  }

  #announce(line: string): void {
    const output = OUTPUT.exec(line);
    const pane = output?.[1] ?? output?.[2];
    if (output && pane) this.events.output(pane, Buffer.from(unescape(line.slice(output[0].length)), 'latin1'));
    else if (!/^%(begin|end|error) /.test(line)) this.events.notification(toUtf8(line));
  }
}

/** Undoes the octal escapes of `capture-pane -C`. */
export function unescapeCapture(line: string): Buffer {
  return Buffer.from(unescape(Buffer.from(line).toString('latin1')), 'latin1');
}
