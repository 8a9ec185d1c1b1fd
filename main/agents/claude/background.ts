// The sessions that Claude Code's daemon runs, as after `claude --bg`. Each is a process with a session file of its own.
import { coalesced } from '../../../shared/lib/serial';
import { watchFile, watchFolder } from '../../foundation/files/watch';
import { inBackground } from '../../foundation/log/log';
import type { BackgroundSession } from '../adapter';
import type { IdentitySource } from '../identity/verify';
import type { AgentWatcher, WatchedSession } from '../watcher';
import { transcriptPath } from './conversations';
import { liveSessionFiles, sessionsFolder } from './session-file';
import { stateIn } from './watcher';

const UNPROVEN =
  'Claude Code’s daemon runs this conversation, and nothing proves which one this terminal shows. ' +
  'Type in the terminal, or move the session here.';

export async function listBackground(configHome: string): Promise<BackgroundSession[]> {
  return (await liveSessionFiles(configHome)).flatMap((file) => {
    const { kind, jobId: id, pid, sessionId: nativeId, cwd, name } = file;
    const { activity = 'unknown', dialog } = stateIn(file);
    return kind === 'bg' && id ? { id, pid, nativeId, cwd, title: name ?? id, activity, dialog } : [];
  });
}

/**
 * Watches a terminal that runs `claude attach`. The state and the conversation are the background session's own. One key
 * takes that terminal to any other session, so it is never verified, and nothing is typed there for the operator.
 */
export class AttachedWatcher implements AgentWatcher {
  readonly identity: IdentitySource = {
    findProcess: () => Promise.resolve(this.session.top),
    readClaim: () => Promise.resolve({ outcome: 'unconfirmed', text: UNPROVEN }),
    idInArguments: () => null,
  };
  readonly #stopWatching: () => void;
  #log: { path: string; stopWatching: () => void } | undefined;
  #isDisposed = false;

  constructor(private readonly session: WatchedSession) {
    this.#stopWatching = watchFolder(sessionsFolder(session.launch.configHome), () =>
      inBackground('read a session file', this.refresh()),
    );
  }

  readonly refresh = coalesced(async (): Promise<void> => {
    const { session } = this;
    const { configHome, background } = session.launch;
    if (!this.#log) await session.verify();
    const found = (await listBackground(configHome)).find(({ id }) => id === background);
    if (!found) return session.report({ activity: 'unknown' });
    const { activity, dialog, cwd, nativeId, title } = found;
    const path = await transcriptPath(configHome, cwd, nativeId);
    session.report({ activity, dialog, nativeId, workingIn: cwd, title: { text: title, source: 'agent' } });
    if (this.#isDisposed || path === this.#log?.path) return;
    this.#log?.stopWatching();
    this.#log = { path, stopWatching: watchFile(path, () => session.reportLog(path)) };
    session.reportLog(path);
  });

  /** Stopped for idling, it could not be woken while the daemon holds its conversation. */
  hasUnsavedState(): Promise<boolean> {
    return Promise.resolve(true);
  }

  /** The daemon, or a session that was started from the agent view, may be its child. */
  prepareToStop(): Promise<'shared'> {
    return Promise.resolve('shared');
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#stopWatching();
    this.#log?.stopWatching();
  }
}
