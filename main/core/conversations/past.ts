import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { PastConversation } from '../../../shared/features/sessions/model';
import { oneLine } from '../../../shared/lib/text';
import type { Launch } from '../../agents/launch';
import { adapterOf, configHomeIn, nameOf, type AgentRegistry } from '../../agents/registry';
import type { EventLog } from '../../foundation/events/event-log';
import { canonicalFolder } from '../../foundation/files/canonical-folder';
import type { Launcher } from '../sessions/launcher';
import { AUTOMATIC_TITLE_LENGTH } from '../sessions/rules';
import type { SessionRow } from '../sessions/session-row';
import type { SessionStore } from '../sessions/session-store';

/** So many share one commit, and so one wait for the disk. */
const BATCH = 20;
const IMPORTED = { titleSource: 'agent', process: 'exited', exitCause: { kind: 'imported' } } as const;

/** Conversations that agents had in a folder outside Wheelhouse. */
export class PastConversations {
  constructor(
    private readonly agents: AgentRegistry,
    private readonly launcher: Launcher,
    private readonly store: SessionStore,
    private readonly events: EventLog,
  ) {}

  /** Newest first. */
  async list(dir: string): Promise<(PastConversation & { cwd: string; launch: Launch })[]> {
    const cwd = await canonicalFolder(dir);
    const found = new Map<string, PastConversation & { cwd: string; launch: Launch }>();
    for (const choice of await this.agents.choices()) {
      const adapter = adapterOf(choice);
      const listPast = adapter.conversations?.listPast;
      // A profile has a past of its own only in a config home of its own.
      if (!listPast || (choice.profile && !choice.profile.configHome)) continue;
      const { environment } = await this.launcher.commandIn(cwd, choice);
      // What a wrapper sets shows only in a session that it started.
      const homes = new Set([configHomeIn(adapter, environment), ...this.store.configHomesOf(nameOf(choice))]);
      const inHome = async (
        configHome: string,
      ): Promise<(Omit<PastConversation, 'agent'> & { configHome: string })[]> =>
        (await listPast(cwd, configHome)).map((each) => ({ ...each, configHome }));
      for (const { nativeId, title, at, configHome } of (await Promise.all([...homes].map(inHome))).flat()) {
        const launch = {
          ...choice,
          mode: adapter.askMode,
          nativeId,
          configHome,
          socket: null,
          adopted: null,
          confirmed: null,
        };
        if (!found.has(nativeId))
          found.set(nativeId, {
            agent: nameOf(choice),
            nativeId,
            title: oneLine(title, AUTOMATIC_TITLE_LENGTH) || adapter.label,
            at,
            cwd,
            launch,
          });
      }
    }
    return [...found.values()].filter((each) => this.#isNew(each)).sort((a, b) => b.at - a.at);
  }

  /** They arrive ended, and ask before acting once they are resumed. */
  async import(
    dir: string,
    only: string[] | undefined,
    onProgress: (done: number, total: number) => void,
  ): Promise<SessionRow[]> {
    const wanted = only && new Set(only);
    const chosen = (await this.list(dir)).filter(({ nativeId }) => wanted?.has(nativeId) ?? true);
    const rows: SessionRow[] = [];
    for (let done = 0; done < chosen.length; done += BATCH) {
      await letOthersRun();
      // Another import may have taken some meanwhile.
      const batch = chosen.slice(done, done + BATCH).filter((each) => this.#isNew(each));
      this.events.commit(() => {
        for (const { cwd, launch, title, at } of batch)
          rows.push(this.launcher.record({ cwd, launch, title, lastActivityAt: at, ...IMPORTED }));
      });
      onProgress(Math.min(done + BATCH, chosen.length), chosen.length);
    }
    return rows;
  }

  #isNew({ nativeId }: PastConversation): boolean {
    return this.store.byConversation(nativeId).length === 0;
  }
}
