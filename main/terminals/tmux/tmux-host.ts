import { serial } from '../../../shared/lib/serial';
import { toFailure } from '../../../shared/protocol/errors';
import type { DataFolder } from '../../foundation/files/data-folder';
import { inBackground } from '../../foundation/log/log';
import type { Environment } from '../../platform/run';
import { findPerl } from '../notifications/pane-filter';
import type { Colours, Terminal, TerminalHost, TerminalSpec } from '../terminal';
import { wrappedArgv } from '../wrapper';
import { pipeIfUnpiped, pipeNewWindows } from './notification-pipes';
import { ensurePrivateServer, reachPrivateServer, SERVER_OPTIONS, SESSION_NAME } from './private-server';
import { clientFor, recordServer } from './server-record';
import { DEATH_HINT, PANE_FORMAT, parsePane, TmuxPanes } from './tmux-panes';

const SESSION = `=${SESSION_NAME}:`;
/** Marks the windows that are terminals of ours. */
const NAME_PREFIX = 'wheelhouse-';

export const windowName = (terminalName: string): string => NAME_PREFIX + terminalName;

/** Terminals on our private tmux server, one window each. They outlive the app. */
export class TmuxHost implements TerminalHost {
  readonly recovered = new Map<string, Terminal>();
  readonly #oneAtATime = serial();
  #panes: TmuxPanes | null = null;
  /** Kept for the next server, should this one die. */
  #styling: string[][] = [];

  private constructor(
    private readonly installedProgram: string | Promise<string>,
    private readonly folder: DataFolder,
    private readonly environment: Environment,
    /** Without it, notifications go unseen. */
    private readonly perl: string | null,
  ) {}

  static async start(
    program: string | Promise<string>,
    folder: DataFolder,
    environment: Environment,
  ): Promise<TmuxHost> {
    const host = new TmuxHost(program, folder, environment, await findPerl(environment));
    const panes = await host.#attached();
    const ours = (await panes.list()).filter(({ name }) => name.startsWith(NAME_PREFIX));
    // A resumed session may have left a dead window of the same name, which the living one replaces.
    const named = new Map(
      [...ours.filter(({ dead }) => dead), ...ours.filter(({ dead }) => !dead)].map((pane) => [pane.name, pane]),
    );
    await Promise.all(
      [...named].map(async ([name, pane]) =>
        host.recovered.set(name.slice(NAME_PREFIX.length), await panes.track(pane)),
      ),
    );
    const pipes = host.perl ? ours.map(({ id }) => pipeIfUnpiped(id, NAME_PREFIX)) : [];
    if (pipes.length > 0) inBackground('listen for notifications', panes.connection.request(pipes));
    await panes.checkForEnds();
    return host;
  }

  async open(spec: TerminalSpec): Promise<Terminal> {
    const panes = await this.#attached();
    // A window asked of a server that has stopped would open later, for a session that has failed.
    await panes.connection.run('display', '-p', '');
    // Over the connection, the environment appears in no process's arguments.
    const variables = Object.entries(spec.environment).flatMap(([name, value]) => ['-e', `${name}=${value}`]);
    const window = ['-d', '-P', '-F', PANE_FORMAT, '-t', SESSION, '-n', windowName(spec.name), '-c', '/'];
    const [line = ''] = await panes.connection.run('new-window', ...window, ...variables, '--', ...wrappedArgv(spec));
    const terminal = await panes.track(parsePane(line));
    terminal.unfollow();
    if (spec.note) inBackground('leave a note in a pane', terminal.setNote(spec.note));
    inBackground('check a new pane', panes.checkForEnds());
    return terminal;
  }

  async setColours({ foreground, background }: Colours): Promise<void> {
    this.#styling = [['set', '-g', 'window-style', `fg=${foreground},bg=${background}`]];
    if (this.#panes?.isOpen) await this.#panes.connection.request(this.#styling);
  }

  /** The server stays only if it holds a terminal. */
  async close(): Promise<void> {
    const panes = this.#panes;
    if (!panes?.isOpen) return;
    try {
      const inUse = (await panes.list()).some((pane) => !pane.dead || pane.name.startsWith(NAME_PREFIX));
      // The server is gone before it can reply.
      if (!inUse) panes.connection.run('kill-server').catch(() => undefined);
    } finally {
      panes.close();
    }
  }

  #attached(): Promise<TmuxPanes> {
    return this.#oneAtATime(async () => {
      if (this.#panes?.isOpen) return this.#panes;
      const running = await reachPrivateServer(this.folder);
      const program = await clientFor(this.folder, running, this.installedProgram);
      const address = { program, socket: this.folder.tmuxSocket };
      const attach = (): Promise<TmuxPanes> => TmuxPanes.attach(address, SESSION);
      const startAndAttach = (): Promise<TmuxPanes> => ensurePrivateServer(address, this.environment).then(attach);
      const startIfGone = (error: Error): Promise<TmuxPanes> =>
        toFailure(error).code === 'TMUX_GONE' ? startAndAttach() : Promise.reject(error);
      const panes = await (running ? attach().catch(startIfGone) : startAndAttach());
      const deathHook = ['set-hook', '-g', 'pane-died', `display -p ${DEATH_HINT}`];
      const pipes = this.perl ? pipeNewWindows(this.perl, this.folder, NAME_PREFIX) : [];
      try {
        await panes.connection.request([...SERVER_OPTIONS, deathHook, ...pipes, ...this.#styling]);
        await recordServer(this.folder, panes.server, program);
      } catch (error) {
        panes.close();
        throw error;
      }
      return (this.#panes = panes);
    });
  }
}
