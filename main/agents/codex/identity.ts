import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import { nullIfMissing } from '../../foundation/files/files';
import { flockHolders, locksHeldIn } from '../../platform/lock-files';
import { platform } from '../../platform/platform';
import type { Incarnation } from '../../platform/process-info';
import { isShell, listTree, pathToRoot } from '../../platform/processes';
import { orElse, Unsupported } from '../../platform/unsupported';
import { unavailable, withArguments, type AgentProcess, type Claim, type IdentitySource } from '../identity/verify';
import type { Launch } from '../launch';
import { daemonSocket, isRolloutOf, isSubagentRollout, lockFile, locksFolder, threadNames } from './files';
import { loadedThreads, loaderPort } from './protocol';
import type { Rpc } from './rpc';
import { parseTitle, threadsFitting, threadsInTitle, type NamedThread, type Title } from './screen';

const NOT_THE_TERMINAL_PROGRAM = ['app-server', 'exec', 'e', 'mcp-server', 'review', 'login', 'sandbox', 'queue'];

export const isCodex = ({ name }: { name: string }): boolean => name === 'codex' || name === 'codex.exe';

/** The native terminal program, and not its `node` wrapper, a script of that name or one of its servers. */
export function isTerminalProgram(candidate: AgentProcess): boolean {
  const [program = '', ...rest] = candidate.args;
  const native = isCodex(candidate) && !isShell({ ...candidate, name: basename(program) });
  return native && !rest.some((word) => NOT_THE_TERMINAL_PROGRAM.includes(word));
}

function idInArguments(args: string[]): string | null {
  return args.includes('resume')
    ? (args.find((word) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(word)) ?? null)
    : null;
}

const asCandidates = (threads: NamedThread[]): { nativeId: string; title: string | null }[] =>
  threads.map(({ id, name }) => ({ nativeId: id, title: name ?? null }));
const verified = (nativeId: string, source: string, text: string): Claim => ({
  outcome: 'verified',
  nativeId,
  source,
  text,
  followsSwitches: true,
});

const realLocksFolder = async (configHome: string): Promise<string> =>
  (await realpath(locksFolder(configHome)).catch(nullIfMissing)) ?? locksFolder(configHome);

export interface CodexTerminal extends Pick<Launch, 'configHome' | 'socket' | 'confirmed'> {
  top: Incarnation;
  title(): Promise<string>;
  connect(socket: string): Promise<Rpc | null>;
}

/** Codex holds a thread itself, or shows one of a private or a shared server. Each has its own evidence. */
export class CodexIdentity implements IdentitySource {
  readonly idInArguments = idInArguments;
  /** Whether the last claim came from a thread that the terminal program holds itself. */
  embedded = false;
  /** Where to look first for the lock of a private server's thread. */
  #server: number | null = null;
  /** Loaded threads that this terminal was found to have loaded. That takes 80 ms to ask, and holds until they unload. */
  #loadedHere = new Set<string>();

  constructor(private readonly terminal: CodexTerminal) {}

  async findProcess(): Promise<Incarnation | null> {
    for (const info of await listTree(this.terminal.top)) {
      if (isTerminalProgram(await withArguments(info))) return info;
    }
    return null;
  }

  async readClaim(agent: AgentProcess): Promise<Claim> {
    const { configHome, socket } = this.terminal;
    const title = parseTitle(await this.terminal.title());
    if (socket) return this.#onPrivateServer(socket, title);
    const locks = await locksHeldIn(await realLocksFolder(configHome), agent.pid);
    if (locks instanceof Unsupported) return unavailable(locks);
    this.embedded = locks.length > 0;
    return this.embedded ? this.#embedded(agent, locks, title) : this.#onSharedServer(agent, title);
  }

  async #onPrivateServer(socket: string, title: Title): Promise<Claim> {
    const rpc = await this.terminal.connect(socket);
    if (!rpc) return { outcome: 'unconfirmed', text: 'Its app-server does not answer.' };
    const [thread, ...others] = threadsInTitle(await ownThreads(rpc), title);
    if (!thread || others.length > 0)
      return { outcome: 'unconfirmed', text: 'Its title names no single thread of its app-server.' };
    const { configHome, top } = this.terminal;
    const held = this.#server === null ? [] : await locksHeldIn(await realLocksFolder(configHome), this.#server);
    // Where locks do not show, the private server and the title are the whole proof.
    if (held instanceof Unsupported || !held.includes(thread.id))
      this.#server = orElse(await flockHolders(lockFile(configHome, thread.id)), [])[0] ?? null;
    if (this.#server !== null && !(await pathToRoot(this.#server, top))) {
      return {
        outcome: 'unconfirmed',
        text: `Process ${this.#server}, outside this terminal, holds the lock of its thread.`,
      };
    }
    return verified(
      thread.id,
      'codex-app-server',
      `Its own app-server has thread ${thread.id} loaded, and its title shows that id.`,
    );
  }

  async #embedded(agent: AgentProcess, locks: string[], title: Title): Promise<Claim> {
    const [files, names] = await Promise.all([
      platform.processes.openFiles(agent.pid),
      threadNames(this.terminal.configHome),
    ]);
    if (files instanceof Unsupported) return unavailable(files);
    const threads: NamedThread[] = [];
    for (const id of locks) {
      const rollout = files.find(({ path }) => isRolloutOf(path, id));
      if (!rollout || !(await isSubagentRollout(rollout.path))) threads.push({ id, name: names.get(id) });
    }
    // After /new it keeps the old thread for a minute.
    const [thread, ...others] = threads.length > 1 ? threadsFitting(threads, title) : threads;
    if (!thread || others.length > 0) return this.#byOperator(threads, title);
    const choice = threads.length > 1 ? ', the one that fits its title' : '';
    return verified(thread.id, 'codex-lock', `It holds the writer lock of thread ${thread.id}${choice}.`);
  }

  async #onSharedServer(agent: AgentProcess, title: Title): Promise<Claim> {
    const remote = /\0--remote[\0=]unix:\/\/([^\0]+)/.exec(agent.args.join('\0'))?.[1];
    const rpc = await this.terminal.connect(remote ?? daemonSocket(this.terminal.configHome));
    if (!rpc) return { outcome: 'unconfirmed', text: 'It holds no thread itself, and no Codex server answers.' };
    const threads = await ownThreads(rpc);
    const named = threadsInTitle(threads, title);
    const known = threads.filter(({ id }) => this.#loadedHere.has(id));
    const settled = named.length === 1 && known.some((each) => named.includes(each));
    const ports = settled ? [] : await platform.processes.listeningPorts(agent.pid);
    if (ports instanceof Unsupported) return unavailable(ports);
    const loaders = settled ? [] : await Promise.all(threads.map(({ id }) => loaderPort(rpc, id)));
    const linked = threads.filter(
      (each, index) =>
        (settled ? known.includes(each) : ports.includes(loaders[index] ?? 0)) || each.id === idInArguments(agent.args),
    );
    this.#loadedHere = new Set(linked.map(({ id }) => id));
    const [thread] = named;
    // Neither the loader nor the title is proof alone: a pane can show a thread that another loaded, and names are not unique.
    if (thread && named.length === 1 && linked.includes(thread)) {
      return verified(
        thread.id,
        'codex-daemon',
        `It loaded thread ${thread.id} on Codex’s server, and its title names only that one.`,
      );
    }
    return this.#byOperator(remote ? threads : [...new Set([...linked, ...named])], title);
  }

  /** The operator's confirmation holds until a new candidate appears or the title rules it out. */
  #byOperator(threads: NamedThread[], title: Title): Claim {
    const { confirmed } = this.terminal;
    const fitting = threadsFitting(threads, title);
    if (
      confirmed &&
      threads.every(({ id }) => confirmed.among.includes(id) || !fitting.some((each) => each.id === id)) &&
      fitting.some(({ id }) => id === confirmed.nativeId)
    ) {
      return verified(
        confirmed.nativeId,
        'operator',
        `You confirmed thread ${confirmed.nativeId}, and nothing since says otherwise.`,
      );
    }
    const candidates = asCandidates(fitting.length > 0 ? fitting : threads);
    if (candidates.length === 0) return { outcome: 'unconfirmed', text: 'No thread of Codex’s can be linked to it.' };
    const text = 'The evidence only names candidates for its thread. Confirm which one it shows.';
    return { outcome: candidates.length > 1 ? 'ambiguous' : 'unconfirmed', text, candidates };
  }
}

/** Leaves out subagents, and the hidden threads that write titles. */
async function ownThreads(rpc: Rpc): Promise<NamedThread[]> {
  return (await loadedThreads(rpc)).filter(({ ephemeral, parentThreadId }) => !ephemeral && !parentThreadId);
}
