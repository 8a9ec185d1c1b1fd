import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { inBackground } from '../../foundation/log/log';
import type { Terminal } from '../../terminals/terminal';

const fits = (size: TerminalSize, least: TerminalSize): boolean => size.cols >= least.cols && size.rows >= least.rows;
const grown = (size: TerminalSize, least: TerminalSize): TerminalSize => ({
  cols: Math.max(size.cols, least.cols),
  rows: Math.max(size.rows, least.rows),
});

/** A terminal's size. It is what its panel asks for, except while an automatic write needs more room. */
export class Sizing {
  #held: { least: TerminalSize; wanted?: TerminalSize; enlarged: boolean } | undefined;

  constructor(
    private readonly terminal: Terminal,
    private readonly hasViews: () => boolean,
  ) {}

  resize(size: TerminalSize): Promise<void> {
    const held = this.#held;
    if (!held) return this.terminal.resize(size);
    held.wanted = size;
    held.enlarged = !fits(size, held.least);
    return this.terminal.resize(grown(size, held.least));
  }

  /** Calls must not overlap. Whoever has the session's keyboard makes them. */
  async atLeast<Result>(least: TerminalSize, work: () => Promise<Result>): Promise<Result> {
    this.#held = { least, enlarged: false };
    const held = this.#held;
    try {
      const { size } = await this.terminal.inspect();
      if (!held.wanted && !fits(size, least)) await this.resize(size);
      return await work();
    } finally {
      this.#held = undefined;
      if (held.enlarged && held.wanted) inBackground('restore a terminal’s size', this.#restore(held.wanted));
    }
  }

  async #restore(size: TerminalSize): Promise<void> {
    await this.terminal.resize(size);
    if (!this.hasViews()) await this.terminal.releaseSize();
  }
}
