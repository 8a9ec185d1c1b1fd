import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { text } from 'node:stream/consumers';
import { CockpitError } from '../../../shared/protocol/errors';
import { newSocket, type DataFolder } from '../../foundation/files/data-folder';
import { nullIfMissing, readJsonFile, replaceFile } from '../../foundation/files/files';
import { inBackground } from '../../foundation/log/log';
import type { Runtime } from '../../platform/contract';
import { platform } from '../../platform/platform';
import { incarnationOf, isAlive } from '../../platform/processes';
import { startClean } from '../../platform/start';
import type { Colours, Terminal, TerminalHost, TerminalSpec } from '../terminal';
import { HAS_WRAPPER, wrappedArgv } from '../wrapper';
import { HolderTerminal, removeHolderFiles } from './holder-terminal';
import { HOLDER_PROTOCOL, HolderRecord, type HolderStart } from './protocol';
import { ptyCommand } from './pty-command';

// By default, a burst of output would leave each holder 32 MB larger.
const SMALL_HEAP = ['--max-semi-space-size=1'];

export interface FoundHolder {
  record: HolderRecord;
  file: string;
}

export async function findHolders(folder: DataFolder): Promise<FoundHolder[]> {
  const names = (await readdir(folder.holders).catch(nullIfMissing)) ?? [];
  const found: FoundHolder[] = [];
  for (const file of names.filter((name) => name.endsWith('.json')).map((name) => join(folder.holders, name))) {
    const record = await readJsonFile(file, HolderRecord);
    if (record) found.push({ record, file });
  }
  return found;
}

/** Terminals that each run under a small detached process of their own, and so outlive the app without tmux. */
export class HolderHost implements TerminalHost {
  readonly recovered = new Map<string, Terminal>();
  readonly #open = new Set<HolderTerminal>();
  #colours: Colours | null = null;

  private constructor(
    private readonly folder: DataFolder,
    private readonly runtime: Runtime,
  ) {}

  static async start(folder: DataFolder, runtime: Runtime): Promise<HolderHost> {
    const host = new HolderHost(folder, runtime);
    await Promise.all((await findHolders(folder)).map((found) => host.#recover(found)));
    return host;
  }

  async open(spec: TerminalSpec): Promise<Terminal> {
    const { binary, programs } = this.runtime;
    const socket = newSocket(this.folder);
    const recordFile = join(this.folder.holders, `${randomUUID()}.json`);
    const child = startClean(binary, [...SMALL_HEAP, join(programs, 'terminal-holder.mjs')], {
      ...{ cwd: parse(this.folder.home).root, detached: true, windowsHide: true, stdio: ['pipe', 'ignore', 'pipe'] },
      // Nothing of the session's, whose Stop ends whatever carries its variables.
      env: { ELECTRON_RUN_AS_NODE: '1', SystemRoot: process.env.SystemRoot },
    });
    const complaint = new Promise<string>((tell) => {
      child.on('error', ({ message }) => tell(message)).unref();
      if (child.pid !== undefined && child.stderr) void text(child.stderr).catch(String).then(tell);
    });
    child.stdin?.on('error', () => undefined);
    const failed = async (): Promise<CockpitError> =>
      new CockpitError(
        'TERMINAL_NOT_READY',
        `A terminal could not be opened. ${(await complaint).trim().slice(0, 500)}`,
      );
    try {
      const holder = child.pid === undefined ? null : await incarnationOf(child.pid);
      if (!holder) throw await failed();
      await platform.processes.jobObjects?.create(holder);
      const record = { protocol: HOLDER_PROTOCOL, name: spec.name, socket, holder, note: spec.note ?? '' };
      // On record before the program can start: a holder whose input ends early leaves.
      await replaceFile(recordFile, JSON.stringify(record));
      const start: HolderStart = {
        ...{
          record,
          recordFile,
          log: this.folder.log,
          notifications: this.folder.notifications,
          colours: this.#colours,
        },
        ...ptyCommand(wrappedArgv(spec)),
        ...{ cwd: HAS_WRAPPER ? '/' : spec.cwd, environment: spec.environment },
      };
      child.stdin?.end(JSON.stringify(start));
      const terminal = await HolderTerminal.open(record, recordFile);
      if (terminal.incarnation.root.pid !== 0) return this.#track(terminal);
      child.kill('SIGKILL');
      await terminal.disconnect();
      throw await failed();
    } catch (error) {
      // The program may have started, and would run on where no session shows it.
      child.kill('SIGKILL');
      await removeHolderFiles(socket, recordFile);
      throw error;
    } finally {
      child.stdin?.destroy();
      child.stderr?.destroy();
    }
  }

  async setColours(colours: Colours): Promise<void> {
    this.#colours = colours;
    await Promise.allSettled([...this.#open].map((terminal) => terminal.setColours(colours)));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open].map((terminal) => terminal.disconnect()));
  }

  async #recover({ record: early, file }: FoundHolder): Promise<void> {
    // Read again once the holder is known to be gone, since it writes its program's exit as it leaves.
    const isGone = !(await isAlive(early.holder));
    const record = (isGone && (await readJsonFile(file, HolderRecord))) || early;
    if (isGone && !record.exit) return removeHolderFiles(record.socket, file);
    const terminal = this.#track(await HolderTerminal.open(record, file));
    // A resumed session may have left an ended terminal of the same name, which the living one replaces.
    const other = this.recovered.get(record.name);
    const [kept, dropped] = other && record.exit ? [other, terminal] : [terminal, other];
    this.recovered.set(record.name, kept);
    if (dropped?.incarnation.root.start === '') await dropped.remove();
  }

  #track(terminal: HolderTerminal): HolderTerminal {
    this.#open.add(terminal);
    void terminal.ended.then((end) => {
      this.#open.delete(terminal);
      // Only an exit is freed by its session.
      if (end.kind === 'lost') inBackground('free a terminal', terminal.remove());
    });
    return terminal;
  }
}
