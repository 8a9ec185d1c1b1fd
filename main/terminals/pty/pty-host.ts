import { spawn } from 'node-pty';
import { incarnationOf } from '../../platform/processes';
import type { Colours, Durability, Terminal, TerminalHost, TerminalSpec } from '../terminal';
import { wrappedArgv } from '../wrapper';
import { ptyCommand } from './pty-command';
import { PtyTerminal } from './pty-terminal';

/** Terminals for systems without a usable tmux. They end with the app. */
export class PtyHost implements TerminalHost {
  readonly recovered = new Map<string, Terminal>();
  readonly #open = new Set<PtyTerminal>();
  #colours: Colours | null = null;

  readonly durability: Durability;

  constructor(reason: string) {
    this.durability = { durable: false, reason };
  }

  async open(spec: TerminalSpec): Promise<Terminal> {
    const { program, args } = ptyCommand(wrappedArgv(spec));
    const pty = spawn(program, args, { cwd: spec.cwd, env: spec.environment, cols: 120, rows: 32 });
    const terminal = new PtyTerminal(pty);
    if (this.#colours) terminal.colours.set(this.#colours);
    this.#open.add(terminal);
    void terminal.ended.then(() => this.#open.delete(terminal));
    terminal.incarnation.root = (await incarnationOf(pty.pid)) ?? terminal.incarnation.root;
    return terminal;
  }

  setColours(colours: Colours): Promise<void> {
    this.#colours = colours;
    for (const terminal of this.#open) terminal.colours.set(colours);
    return Promise.resolve();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open].map((terminal) => terminal.remove()));
  }
}
