import { emitKeypressEvents, type Key } from 'node:readline';
import { ReadStream, type WriteStream } from 'node:tty';
import { platform } from '../../platform/platform';

export interface Line {
  text: string;
  /** Whether any of it came from a paste. */
  pasted: boolean;
}

export interface EditorEvents {
  line(line: Line): void;
  interrupt(): void;
  end(): void;
}

const PASTE_BRACKETS = { on: '\x1b[?2004h', off: '\x1b[?2004l' };

/** A prompt that, unlike readline's, keeps a multi-line paste or a Shift+Enter as one message. */
export class LineEditor {
  #prompt = '';
  #text = '';
  #pasted = false;
  #inPaste = false;
  #input: ReadStream | null = null;

  constructor(
    private readonly output: WriteStream,
    private readonly events: EditorEvents,
  ) {}

  /** Shows the prompt and takes the keyboard. */
  ask(prompt: string): void {
    this.#prompt = prompt;
    this.#clear();
    if (!this.#input) {
      this.#input = new ReadStream(platform.shell.terminalStreams()[0]).setRawMode(true);
      emitKeypressEvents(this.#input);
      this.#input.on('keypress', (_text, key: Key) => this.#onKey(key)).on('end', () => this.events.end());
    }
    this.output.write(PASTE_BRACKETS.on + prompt);
  }

  /** Leaves the keyboard to a command. */
  release(): void {
    this.output.write(PASTE_BRACKETS.off);
    // A paused stream would still take the next line.
    this.#input?.setRawMode(false).destroy();
    this.#input = null;
  }

  #clear(): void {
    this.#text = '';
    this.#pasted = false;
  }

  #insert(text: string): void {
    this.#text += text;
    this.#pasted ||= this.#inPaste;
    this.output.write(text.replaceAll('\n', '\r\n  '));
  }

  #onKey({ name, ctrl, meta, sequence = '' }: Key): void {
    if (name === 'paste-start' || name === 'paste-end') {
      this.#inPaste = name === 'paste-start';
    } else if (name === 'return' || name === 'enter') {
      if (this.#inPaste || meta) return this.#insert('\n');
      const line = { text: this.#text, pasted: this.#pasted };
      this.#clear();
      this.output.write('\r\n');
      this.events.line(line);
    } else if (name === 'backspace' && /.$/u.test(this.#text)) {
      this.#text = this.#text.replace(/.$/u, '');
      this.output.write('\b \b');
    } else if (ctrl && name === 'u') {
      this.#clear();
      this.output.write(`\r\x1b[K${this.#prompt}`);
    } else if (ctrl && name === 'c') {
      this.output.write('^C\r\n');
      this.events.interrupt();
    } else if (ctrl && name === 'd' && this.#text === '') {
      this.events.end();
    } else if (/^(\t|\P{Cc})+$/u.test(sequence)) {
      this.#insert(sequence);
    }
  }
}
