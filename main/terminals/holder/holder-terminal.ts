import { rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { TerminalSize } from '../../../shared/features/terminals/feature';
import { CockpitError } from '../../../shared/protocol/errors';
import { readJsonFile } from '../../foundation/files/files';
import { inBackground } from '../../foundation/log/log';
import { platform } from '../../platform/platform';
import type { Incarnation } from '../../platform/process-info';
import { isAlive, readProcess } from '../../platform/processes';
import { orElse } from '../../platform/unsupported';
import type {
  Colours,
  Follower,
  GuardedInput,
  Screen,
  Terminal,
  TerminalEnd,
  TerminalIncarnation,
  TerminalState,
} from '../terminal';
import { HolderLink, terminalEnded } from './holder-link';
import {
  HolderRecord,
  type CallName,
  type HeldScreen,
  type HolderMessage,
  type Inputs,
  type ResultOf,
} from './protocol';

const RECONNECT_MS = 1_000;

const toScreen = ({ text, ...screen }: HeldScreen): Screen => ({
  ...screen,
  widths: 'unicode',
  bytes: Buffer.from(text),
});

/** A finished process has no start time. */
async function rootOf({ holder }: HolderRecord, pid: number): Promise<Incarnation> {
  const info = await readProcess(pid);
  return { pid, start: info?.parentPid === holder.pid ? info.start : '' };
}

/** A terminal that a holder keeps for us. */
export class HolderTerminal implements Terminal {
  readonly ended: Promise<TerminalEnd>;
  readonly incarnation: TerminalIncarnation;
  #resolveEnd: (end: TerminalEnd) => void = () => undefined;
  #link: Promise<HolderLink | null> = Promise.resolve(null);
  #follower: Follower | null = null;
  #screensDue = 0;
  #isOver = false;
  readonly #stateListeners = new Set<() => void>();

  private constructor(
    private readonly record: HolderRecord,
    private readonly recordFile: string,
  ) {
    this.incarnation = { root: { pid: record.rootPid ?? 0, start: '' }, pane: null, holder: record.holder };
    this.ended = new Promise((resolve) => (this.#resolveEnd = resolve));
  }

  /** It waits for the holder only if that has not yet recorded its program, so a stuck one holds up no start. */
  static async open(record: HolderRecord, recordFile: string): Promise<HolderTerminal> {
    const terminal = new HolderTerminal(record, recordFile);
    if (record.exit) {
      terminal.#end({ kind: 'exited', ...record.exit });
      return terminal;
    }
    terminal.#connect();
    const pid =
      record.rootPid ??
      (await terminal.#link.then((link) => link?.greeted).catch(() => undefined)) ??
      (await readJsonFile(recordFile, HolderRecord))?.rootPid;
    if (pid !== undefined) terminal.incarnation.root = await rootOf(record, pid);
    return terminal;
  }

  async write(bytes: Uint8Array): Promise<void> {
    await this.#call('write', { base64: Buffer.from(bytes).toString('base64') });
  }

  async guarded(input: GuardedInput, foreground?: string): Promise<void> {
    if (await this.#call('guarded', { input, foreground })) return;
    throw new CockpitError(
      'TERMINAL_NOT_READY',
      'Nothing was written: the terminal has ended, or shows another program.',
    );
  }

  async inspect(): Promise<TerminalState> {
    try {
      return { ...(await this.#call('inspect', {})), present: true, takesInput: true };
    } catch (error) {
      if (!this.#isOver && (await isAlive(this.incarnation.root))) throw error;
      const nothing = { shownOutside: false, foreground: '', title: '', size: { cols: 0, rows: 0 }, quietSince: 0 };
      return { ...nothing, present: false, takesInput: false };
    }
  }

  watchState(onChange: () => void): () => void {
    this.#stateListeners.add(onChange);
    this.#renewWatch();
    return () => this.#stateListeners.delete(onChange) && this.#renewWatch();
  }

  async resize(size: TerminalSize): Promise<void> {
    await this.#callUnlessEnded('resize', { size });
  }

  async releaseSize(): Promise<void> {
    await this.#callUnlessEnded('releaseSize', {});
  }

  async setFocused(focused: boolean): Promise<void> {
    await this.#callUnlessEnded('setFocused', { focused });
  }

  async setColours(colours: Colours): Promise<void> {
    await this.#callUnlessEnded('setColours', colours);
  }

  async folder(): Promise<string | null> {
    const root = await readProcess(this.incarnation.root.pid);
    const pid = (platform.processes.hasGroups ? root?.foregroundGroup : root?.pid) ?? 0;
    return pid > 0 ? orElse(await platform.processes.workingFolder(pid), null) : null;
  }

  read({ historyLines = 0, styled = false } = {}): Promise<string> {
    return this.#call('read', { historyLines, styled });
  }

  async follow(follower: Follower, withHistory: boolean): Promise<void> {
    this.#follower = follower;
    this.#screensDue += 1;
    await this.#callUnlessEnded('follow', { withHistory });
  }

  unfollow(): void {
    this.#follower = null;
    inBackground('pause a terminal', this.#callUnlessEnded('unfollow', {}));
  }

  async snapshot(): Promise<Screen> {
    return toScreen(await this.#call('snapshot', {}));
  }

  note(): Promise<string> {
    return Promise.resolve(this.record.note);
  }

  /** A holder leaves with its program. One that is still there is ended, which hangs up on the program. */
  async remove(): Promise<void> {
    const { holder } = this.record;
    if (!this.#isOver && (await isAlive(holder))) process.kill(holder.pid, 'SIGKILL');
    await removeHolderFiles(this.record.socket, this.recordFile);
  }

  /** Lets go of the holder, which runs on. */
  async disconnect(): Promise<void> {
    this.#isOver = true;
    (await this.#link.catch(() => null))?.close();
  }

  async #call<Name extends CallName>(name: Name, input: Inputs[Name]): Promise<ResultOf<Name>> {
    const link = await this.#link;
    if (!link || this.#isOver) throw terminalEnded();
    return link.call(name, input);
  }

  async #callUnlessEnded<Name extends CallName>(name: Name, input: Inputs[Name]): Promise<void> {
    await this.#call(name, input).catch(async (error: unknown) => {
      if (!this.#isOver && (await isAlive(this.incarnation.root))) throw error;
    });
  }

  #renewWatch(): void {
    inBackground('watch a title', this.#callUnlessEnded('watchTitle', { on: this.#stateListeners.size > 0 }));
  }

  #connect(): void {
    this.#link = HolderLink.open(this.record).then((link) => {
      link?.on('message', (message) => this.#onMessage(message)).on('close', () => this.#reconnect(0));
      if (!link) inBackground('read how a terminal ended', this.#readEnd());
      return link;
    });
    this.#link.catch(() => this.#reconnect(RECONNECT_MS));
    this.#renewWatch();
  }

  #reconnect(afterMs: number): void {
    void delay(afterMs, undefined, { ref: false }).then(() => {
      if (this.#isOver) return;
      this.#screensDue = 0;
      this.#connect();
      this.#follower?.outdated();
    });
  }

  async #readEnd(): Promise<void> {
    const exit = (await readJsonFile(this.recordFile, HolderRecord))?.exit;
    this.#end(exit ? { kind: 'exited', ...exit } : { kind: 'lost', cause: 'The process that held its terminal ended' });
  }

  #end(end: TerminalEnd): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#resolveEnd(end);
  }

  #onMessage(message: HolderMessage): void {
    if (message.type === 'screen') this.#screensDue -= 1;
    // What comes before the screen that was last asked for is already in that.
    const follower = this.#screensDue > 0 ? null : this.#follower;
    if (message.type === 'output') follower?.output(Buffer.from(message.text));
    else if (message.type === 'screen') follower?.screen(toScreen(message.screen));
    else if (message.type === 'outdated') follower?.outdated();
    else if (message.type === 'title') for (const listener of this.#stateListeners) listener();
    else if (message.type === 'exit') this.#end({ kind: 'exited', ...message.exit });
  }
}

export async function removeHolderFiles(socket: string, recordFile: string): Promise<void> {
  await rm(socket, { force: true });
  await rm(recordFile, { force: true });
}
