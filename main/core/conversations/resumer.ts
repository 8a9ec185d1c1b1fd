import type { SessionId } from '../../../shared/contract/ids';
import { isRunning, type Blocker, type Identity } from '../../../shared/features/sessions/model';
import { serial } from '../../../shared/lib/serial';
import { oneLine } from '../../../shared/lib/text';
import { CockpitError, toFailure } from '../../../shared/protocol/errors';
import { adapterOf } from '../../agents/registry';
import { isSameProcess, lineage } from '../../platform/processes';
import { Unsupported } from '../../platform/unsupported';
import type { Launcher } from '../sessions/launcher';
import { conversationOf, isResumable, type SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';
import type { Sessions } from '../sessions/sessions';
import type { Discovery } from './discovery';

/** How another agent of the same kind stands in the way, or null. One that cannot be confirmed may hold anything in its folder. */
function conflictWith(
  { outcome, nativeId: held, candidates }: Identity,
  nativeId: string,
  sameFolder: boolean,
): string | null {
  if (outcome === 'verified' || (outcome === 'unavailable' && held !== null))
    return held === nativeId ? 'has it open' : null;
  const possible = [held, ...candidates.map((each) => each.nativeId)].includes(nativeId);
  return possible || sameFolder ? 'may have it open, and that cannot be confirmed' : null;
}

/** Starts ended sessions again, never on a conversation that something else may hold. */
export class Resumer {
  // The next resume must see the one before it as running.
  readonly #oneAtATime = serial();
  #isLeftOut: (id: SessionId) => boolean = () => false;

  constructor(
    private readonly discovery: Discovery,
    private readonly launcher: Launcher,
    private readonly sessions: Sessions,
    private readonly store: SessionStore,
  ) {}

  /** It comes out of the archive, where it would run unseen. `alsoRecord` joins the transaction that starts it. */
  async resume(id: string, alsoRecord?: () => void): Promise<SessionRow> {
    await this.#restart(id, alsoRecord);
    return this.store.update(id, { archivedAt: null });
  }

  #restart(id: string, alsoRecord?: () => void): Promise<SessionRow> {
    return this.#oneAtATime(async () => {
      const row = this.store.select(id);
      if (isRunning(row)) throw new CockpitError('SESSION_LIVE', 'That session is already running.');
      const last = conversationOf(row);
      const { label, conversations } = adapterOf(row.launch);
      if (!conversations?.resuming)
        throw new CockpitError('NOT_RESUMABLE', `${label} cannot be resumed. Start a new session.`);
      const recorded = last === null ? null : await conversations.resuming.find(last, row.launch.configHome);
      const nativeId = recorded ?? (row.launch.blank ? last : null);
      if (nativeId === null) {
        throw new CockpitError(
          'NOT_RESUMABLE',
          `${label} has no record of a conversation in that session. Start a new one.`,
        );
      }
      const holders = await conversations.resuming.holders(nativeId, row.launch.configHome);
      const blockers =
        holders instanceof Unsupported
          ? [{ text: `Its lock file is there, so another process may have it open. ${holders.reason}` }]
          : await this.#blockers(row, nativeId, holders);
      if (blockers.length > 0) {
        throw new CockpitError(
          'RESUME_BLOCKED',
          `That conversation was not resumed. ${blockers.map(({ text }) => text).join(' ')}`,
          { blockers },
        );
      }
      return this.launcher.restart(row, nativeId, { alsoRecord });
    });
  }

  /** Resumes a session that was stopped for idling, and does nothing to any other. */
  async wake(id: SessionId): Promise<void> {
    const { stopCause } = this.store.select(id);
    if (stopCause?.kind !== 'idle') return;
    await this.sessions.stop(id, stopCause);
    // Another message may have woken it first.
    await this.resume(id).catch((error: Error) => isRunning(this.store.select(id)) || Promise.reject(error));
  }

  /** For the sessions that `resumeAll` must pass over. */
  leaveOut(isLeftOut: (id: SessionId) => boolean): void {
    this.#isLeftOut = isLeftOut;
  }

  /** One that cannot be resumed does not hold up the rest. */
  async resumeAll(): Promise<{ row: SessionRow; error: string | null }[]> {
    const results = [];
    for (const row of this.store.lost().filter(isResumable)) {
      if (this.#isLeftOut(row.id)) continue;
      const error = await this.resume(row.id).then(
        () => null,
        (failure: unknown) => toFailure(failure).message,
      );
      results.push({ row: this.store.select(row.id), error });
    }
    return results;
  }

  async #blockers(row: SessionRow, nativeId: string, holders: number[]): Promise<Blocker[]> {
    const sharesHistory = (other: Pick<SessionRow['launch'], 'adapter' | 'configHome'>): boolean =>
      adapterOf(other).name === adapterOf(row.launch).name && other.configHome === row.launch.configHome;
    const lineages = await Promise.all(holders.map(lineage));
    const explained = new Set<number>();
    const holdsBeneath = (top: { pid: number; start: string }): boolean => {
      const index = lineages.findIndex((chain) => chain.some((each) => isSameProcess(each, top)));
      explained.add(index);
      return index >= 0;
    };

    const blockers: Blocker[] = [];
    for (const session of this.sessions.all()) {
      const { launch, cwd, top, binding } = session;
      let how = holdsBeneath(top) ? 'has it open' : null;
      if (!how && sharesHistory(launch)) {
        // One of ours that is still starting can hold only what it was told to.
        const starting = !binding && !launch.adopted;
        how = starting
          ? launch.nativeId === nativeId
            ? 'is opening it'
            : null
          : conflictWith((await session.verify()).identity, nativeId, cwd === row.cwd);
      }
      const { number, title } = this.store.select(session.id);
      if (how) blockers.push({ text: `Session @${number} (${oneLine(title, 40)}) ${how}.`, sessionId: session.id });
    }
    for (const { found, choice, configHome, process } of await this.discovery.search()) {
      if (found.sessionId || !sharesHistory({ ...choice, configHome })) continue;
      const how = holdsBeneath(process) ? 'has it open' : conflictWith(found.identity, nativeId, found.cwd === row.cwd);
      if (how)
        blockers.push({
          text: `Pane ${found.paneId} of your tmux (${found.place}) ${how}.`,
          pane: { socket: found.socket, id: found.paneId },
        });
    }
    for (const [index, [holder]] of lineages.entries()) {
      if (!holder || explained.has(index)) continue;
      const daemon = adapterOf(row.launch).sharedServer;
      const advice = (await daemon?.recognises(holder)) ? daemon?.howToRelease(nativeId) : undefined;
      blockers.push({ text: [`Process ${holder.pid} (${holder.name}) has it open.`, advice ?? []].flat().join(' ') });
    }
    return blockers;
  }
}
