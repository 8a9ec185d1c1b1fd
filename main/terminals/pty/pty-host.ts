import { spawn } from 'node-pty';
import { incarnationOf } from '../../platform/processes';
import type { Durability, Terminal, TerminalHost, TerminalSpec } from '../terminal';
import { wrappedArgv } from '../wrapper';
import { ptyCommand } from './pty-command';
import { PtyTerminal } from './pty-terminal';

/** Terminals for systems without a usable tmux. They end with the app. */
export class PtyHost implements TerminalHost {
  readonly recovered = new Map<string, Terminal>();
  readonly #open = new Set<Terminal>();

  readonly durability: Durability;

  constructor(reason: string) {
    this.durability = { durable: false, reason };
  }

  async open(spec: TerminalSpec): Promise<Terminal> {
    const { program, args } = ptyCommand(wrappedArgv(spec));
    const pty = spawn(program, args, { cwd: spec.cwd, env: spec.environment, cols: 120, rows: 32 });
    const terminal = new PtyTerminal(pty);
    this.#open.add(terminal);
    void terminal.ended.then(() => this.#open.delete(terminal));
    terminal.incarnation.root = (await incarnationOf(pty.pid)) ?? terminal.incarnation.root;
    return terminal;
  }

  setColours(): Promise<void> {
    return Promise.resolve();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open].map((terminal) => terminal.remove()));
  }
}
