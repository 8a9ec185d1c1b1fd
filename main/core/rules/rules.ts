import * as z from 'zod';
import { CockpitError } from '../../../shared/contract/errors';
import type { DecidingRule, RequestDetail } from '../../../shared/features/approvals/model';
import { describeMatch, Rule, type Judgement } from '../../../shared/features/rules/model';
import { isRunning } from '../../../shared/features/sessions/model';
import { setBackSince, uptimeMs } from '../../foundation/clock/clock';
import { Timer } from '../../foundation/clock/timer';
import type { EventLog } from '../../foundation/events/event-log';
import type { DataFolder } from '../../foundation/files/data-folder';
import type { Database } from '../../foundation/store/database';
import { Table } from '../../foundation/store/table';
import type { PreferenceStore } from '../preferences/preferences';
import type { SessionStore } from '../sessions/session-store';
import type { WorktreeStore } from '../worktrees/worktree-store';
import { judge, type Asked } from './judge';

const RuleRow = Rule.extend({ createdAtUptime: z.number().nullable() });
type RuleRow = z.infer<typeof RuleRow>;

/** Its expiry moves back with the clock, so that it lasts as long as was asked. */
function toRule({ createdAtUptime, ...rule }: RuleRow): Rule {
  if (rule.expiresAt === null) return rule;
  return { ...rule, expiresAt: Math.max(0, rule.expiresAt - setBackSince(rule.createdAt, createdAtUptime)) };
}

/** The operator's rules. They live in the store alone, so nothing in a repository can add one. */
export class Rules {
  /** The only rules that may allow something for a session; null for all. */
  grantedTo: (sessionId: string) => string[] | null = () => null;
  readonly #rows: Table<RuleRow>;
  readonly #expiry = new Timer('remove expired rules', () => this.#removeLapsed());
  #unsubscribe: (() => void) | undefined;

  constructor(
    db: Database,
    private readonly events: EventLog,
    private readonly preferences: PreferenceStore,
    private readonly sessions: SessionStore,
    private readonly folder: DataFolder,
    private readonly worktrees: WorktreeStore,
  ) {
    this.#rows = new Table(db, 'rules', RuleRow, ['agents', 'roots', 'match']);
  }

  start(): void {
    this.#removeLapsed();
    this.#unsubscribe = this.events.subscribe(({ event }) => {
      if (event.type === 'rule.saved' || (event.type === 'session.saved' && !isRunning(event.session)))
        this.#removeLapsed();
    });
  }

  close(): void {
    this.#unsubscribe?.();
    this.#expiry.dispose();
  }

  list(): Rule[] {
    return this.#rows.select('ORDER BY createdAt, rowid').map(toRule);
  }

  add(rule: Rule): Rule {
    const terms = ({ decision, agents, roots, match, sessionId, expiresAt }: Rule): string =>
      JSON.stringify([decision, agents, roots, match, sessionId, expiresAt]);
    return (
      this.list().find((each) => terms(each) === terms(rule)) ??
      this.events.commit((emit) => {
        emit({ type: 'rule.saved', rule }, rule.id);
        return toRule(this.#rows.insert({ ...rule, createdAtUptime: uptimeMs() }));
      })
    );
  }

  remove(id: string): Rule {
    const rule = this.#rows.get(id);
    if (!rule) throw new CockpitError('RULE_NOT_FOUND', `There is no rule "${id}". See: wheelhouse rule list`);
    this.events.commit((emit) => {
      this.#rows.delete(id);
      this.events.forget(id);
      emit({ type: 'rule.removed', id });
    });
    return toRule(rule);
  }

  /** A session's request as the rules see it. */
  asked(detail: RequestDetail, cwd: string, sessionId: string): Asked {
    const { agent, launch } = this.sessions.select(sessionId);
    return { detail, cwd, agent, sessionId, settingsFolders: this.settingsFolders(launch.configHome) };
  }

  settingsFolders(configHome: string): string[] {
    return [this.folder.home, configHome];
  }

  /** In a worktree of ours, a folder's rules hold for its copy. */
  rootFor(root: string, cwd: string): string {
    return this.worktrees.counterpartOf(root, cwd);
  }

  judgeBy(rules: Rule[], asked: Asked, now: number): Promise<Judgement> {
    const reach = (rule: Rule): string[] => [
      ...new Set(rule.roots.flatMap((root) => [this.rootFor(root, asked.cwd), root])),
    ];
    return judge(
      rules.map((rule) => ({ ...rule, roots: reach(rule) })),
      asked,
      now,
    );
  }

  async judge(asked: Asked): Promise<Judgement> {
    const granted = asked.sessionId === null ? null : this.grantedTo(asked.sessionId);
    const rules = this.list().filter(({ id, decision }) => decision === 'ask' || (granted?.includes(id) ?? true));
    const judgement = await this.judgeBy(rules, asked, Date.now());
    // Read last, so that a pause holds from the moment that it is saved.
    return this.preferences.get().rulesPaused
      ? { decision: 'ask', reason: 'The rules are paused.', ruleId: null }
      : judgement;
  }

  async allowing(detail: RequestDetail, cwd: string, sessionId: string): Promise<DecidingRule | null> {
    const { decision, ruleId } = await this.judge(this.asked(detail, cwd, sessionId));
    const rule = decision === 'allow' ? this.#rows.get(ruleId ?? '') : undefined;
    return rule ? { id: rule.id, text: describeMatch(rule.match) } : null;
  }

  #removeLapsed(): void {
    const now = Date.now();
    for (const { id, sessionId, expiresAt } of this.list()) {
      const sessionEnded = sessionId !== null && !isRunning(this.sessions.select(sessionId));
      if (sessionEnded || (expiresAt ?? Infinity) <= now) this.remove(id);
    }
    const expiries = this.list().flatMap(({ expiresAt }) => expiresAt ?? []);
    if (expiries.length > 0) this.#expiry.start(Math.min(...expiries) - now);
  }
}
