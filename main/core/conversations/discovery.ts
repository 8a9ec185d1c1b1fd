import { realpath } from 'node:fs/promises';
import type { FoundAgent } from '../../../shared/features/sessions/model';
import { CockpitError } from '../../../shared/protocol/errors';
import { verifyIdentity, withArguments } from '../../agents/identity/verify';
import {
  adapterOf,
  configHomeIn,
  configHomeOf,
  nameOf,
  type AgentChoice,
  type AgentRegistry,
} from '../../agents/registry';
import type { DataFolder } from '../../foundation/files/data-folder';
import { nullIfMissing } from '../../foundation/files/files';
import { platform } from '../../platform/platform';
import type { Incarnation, ProcessInfo } from '../../platform/process-info';
import { isSameProcess, listProcesses, withDescendants } from '../../platform/processes';
import type { Environment } from '../../platform/run';
import { orElse } from '../../platform/unsupported';
import { defaultSockets, readUserServer, type UserPane } from '../../terminals/tmux/user-servers';
import type { LiveSession } from '../sessions/live-session';
import type { Sessions } from '../sessions/sessions';

/** A found agent, with what adopting it needs. */
export interface DiscoveredPane {
  found: FoundAgent;
  choice: AgentChoice;
  process: Incarnation;
  root: Incarnation;
  configHome: string;
}

/** A socket with no server behind it, or with one that we cannot adopt from. Any other failure may hide an agent. */
function nullIfUnusable(error: unknown): null {
  if (error instanceof CockpitError && ['TMUX_GONE', 'TMUX_TOO_OLD', 'NO_TMUX'].includes(error.code)) return null;
  throw error;
}

const treeOf = (root: number, all: ProcessInfo[]): ProcessInfo[] =>
  withDescendants(
    all.filter(({ pid }) => pid === root),
    all,
  );

/** Looks for agents that the user started, in their own tmux or a shell of ours. It only reads. */
export class Discovery {
  constructor(
    private readonly agents: AgentRegistry,
    private readonly sessions: Sessions,
    private readonly environment: Environment,
    private readonly folder: DataFolder,
  ) {}

  /** A socket that was asked for must answer; of the default ones, those with no server are passed over. */
  async search(socket?: string): Promise<DiscoveredPane[]> {
    const servers = socket
      ? [await readUserServer(socket, this.environment)]
      : await Promise.all(
          (await defaultSockets(this.environment)).map((each) =>
            readUserServer(each, this.environment).catch(nullIfUnusable),
          ),
        );
    if (servers.every((server) => server === null)) return [];
    const [processes, choices, ownSocket] = await Promise.all([
      listProcesses(),
      this.agents.bases(),
      realpath(this.folder.tmuxSocket).catch(nullIfMissing),
    ]);
    const panes = servers.flatMap((server) =>
      server && server.address.socket !== ownSocket ? server.panes.map((pane) => ({ pane, ...server.address })) : [],
    );
    const discovered = await Promise.all(
      panes.map(({ socket, pane }) => this.#look(socket, pane, treeOf(pane.pid, processes), choices)),
    );
    return discovered.filter((each) => each !== null);
  }

  /** The agent that has the keyboard in a shell of ours. */
  async inShell({ terminal }: LiveSession): Promise<DiscoveredPane | null> {
    const { pid } = terminal.incarnation.root;
    const tree = treeOf(pid, await listProcesses());
    const hasKeyboard = ({ group }: ProcessInfo): boolean =>
      !platform.processes.hasGroups || group === tree[0]?.foregroundGroup;
    const pane = { id: '', place: '', title: (await terminal.inspect()).title };
    return this.#look(
      '',
      pane,
      tree.filter((info) => info.pid === pid || hasKeyboard(info)),
      await this.agents.bases(),
    );
  }

  /** The outermost agent in a pane; one that it started in turn is not the pane's. */
  async #look(
    socket: string,
    pane: Pick<UserPane, 'id' | 'place' | 'title'>,
    tree: ProcessInfo[],
    choices: AgentChoice[],
  ): Promise<DiscoveredPane | null> {
    const [root] = tree;
    for (const info of tree) {
      const { args } = await withArguments(info);
      const choice = choices.find((each) => adapterOf(each).conversations?.recognises?.({ ...info, args }));
      const adapter = choice && adapterOf(choice);
      if (!root || !choice || !adapter?.conversations?.identify) continue;

      const configHome = (await configHomeOf(adapter, info.pid)) ?? configHomeIn(adapter, this.environment);
      const process = { pid: info.pid, start: info.start };
      const session = this.sessions
        .all()
        .find(({ launch }) => launch.adopted && isSameProcess(launch.adopted, process));
      const source = adapter.conversations.identify({ agent: process, configHome, title: pane.title });
      const subject = { root, binding: null, checkTerminal: () => Promise.resolve(pane.place) };
      const { identity } = await (session?.verify() ?? verifyIdentity(subject, source)).finally(() =>
        source.dispose?.(),
      );
      const cwd = orElse(await platform.processes.workingFolder(info.pid), null) ?? '';
      const found = {
        socket,
        paneId: pane.id,
        place: pane.place,
        agent: nameOf(choice),
        pid: info.pid,
        cwd,
        identity,
        sessionId: session?.id ?? null,
      };
      return { found, choice, process, root, configHome };
    }
    return null;
  }
}
